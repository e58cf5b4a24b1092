import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import type { Agent } from '../../platform/actor.js';
import { Clock, SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Signer } from '../../platform/signer.js';
import type { Purpose } from '../../platform/signer.js';
import type { Game, GameMetadata } from '../games/game.entity.js';

export interface TestGrant {
  gameId: string;
  versionId: string;
  /** Whether to show the staged metadata too. */
  staged: boolean;
  credentialId: string;
  expiresAt: number;
}

export interface StagedSummary {
  metadata: Partial<GameMetadata>;
  updatedAt: Date | string;
  version: { id: string } | null;
}

type Linked = Pick<Game, 'id' | 'slug' | 'status'>;

export const TEST_LINK: Purpose<TestGrant> = { name: 'test link' };

const testUrl = z.string().optional();

export const linksOutput = z.object({
  playUrl: z.string(),
  testUrl: testUrl.describe('Plays this version for a limited time with no sign-in.'),
});

export const stagedOutput = z.object({
  hasHtml: z.boolean(),
  metadata: z.object({}).passthrough().describe('The fields that are staged.'),
  updatedAt: z.string(),
  previewUrl: z.string(),
  testUrl,
});

/** The URLs in tool results. Only a write credential gets a `testUrl`. */
@Injectable()
export class GameLinksService {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly signer: Signer,
  ) {}

  playUrl({ slug }: Pick<Game, 'slug'>): string {
    return `${this.settings.PUBLIC_URL}/play/${slug}`;
  }

  embedUrl({ slug }: Pick<Game, 'slug'>): string {
    return `${this.settings.PUBLIC_URL}/embed/${slug}`;
  }

  forLive(game: Linked, liveVersionId: string, agent: Agent): z.output<typeof linksOutput> {
    return { playUrl: this.playUrl(game), ...this.testUrl(game, liveVersionId, false, agent) };
  }

  forStaged(
    game: Linked,
    staged: StagedSummary,
    liveVersionId: string,
    agent: Agent,
  ): z.output<typeof stagedOutput> {
    return {
      hasHtml: staged.version !== null,
      metadata: staged.metadata,
      updatedAt: new Date(staged.updatedAt).toISOString(),
      previewUrl: `${this.playUrl(game)}?version=staged`,
      ...this.testUrl(game, staged.version?.id ?? liveVersionId, true, agent),
    };
  }

  private testUrl(
    game: Linked,
    versionId: string,
    staged: boolean,
    { canWrite, credentialId }: Agent,
  ) {
    if (!canWrite || game.status === 'suspended') return {};
    const expiry = this.clock.fromNow(this.settings.LIMIT_TEST_URL_SECONDS * SECOND);
    const grant = { gameId: game.id, versionId, staged, credentialId, expiresAt: expiry.getTime() };
    return { testUrl: `${this.playUrl(game)}?test=${this.signer.sign(TEST_LINK, grant, expiry)}` };
  }
}
