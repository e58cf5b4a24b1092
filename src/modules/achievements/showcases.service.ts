import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { readPage } from '../../platform/paging.js';
import type { Page } from '../../platform/paging.js';
import { HiddenShowcase } from './hidden-showcase.entity.js';
import { ShowcaseReadModel } from './showcase.read-model.js';
import type { ShownUnlock } from './showcase.read-model.js';

export interface Showcase {
  page: Page<ShownUnlock>;
  /** Given only to its owner, so that others cannot tell a hidden one from an empty one. */
  own?: { isHidden: boolean };
}

/** The achievements on a person's profile. */
@Injectable()
export class ShowcasesService {
  constructor(
    private readonly database: Database,
    private readonly readModel: ShowcaseReadModel,
  ) {}

  async of(
    accountId: string,
    viewerId: string | null,
    pageNumber: number,
    size?: number,
  ): Promise<Showcase> {
    const isHidden = await this.database.repository(HiddenShowcase).existsBy({ accountId });
    const isOwn = accountId === viewerId;
    const page = await readPage(
      pageNumber,
      async (slice) =>
        isHidden && !isOwn ? [] : this.readModel.latest(accountId, viewerId, slice),
      size,
    );
    return { page, ...(isOwn && { own: { isHidden } }) };
  }

  async setHidden(accountId: string, isHidden: boolean): Promise<void> {
    if (isHidden) await this.database.insertIfAbsent(HiddenShowcase, { accountId });
    else await this.database.repository(HiddenShowcase).delete({ accountId });
  }
}
