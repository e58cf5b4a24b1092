import { Injectable } from '@nestjs/common';
import { isUUID } from 'class-validator';
import { Clock, DAY } from '../../platform/clock.js';
import { AppError } from '../../platform/errors.js';
import { Signer } from '../../platform/signer.js';
import type { Purpose } from '../../platform/signer.js';
import type { Account } from '../accounts/account.entity.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { TokensService } from '../auth/tokens/tokens.service.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import { VersionsService } from '../versions/versions.service.js';
import type { Admission, Player, Preview } from './admission.js';
import { TEST_LINK } from './game-links.service.js';

export interface PageRequest {
  slug: string;
  account: Account | null;
  staged: boolean;
  testToken?: string;
}

/**
 * Lets a preview's frame load without cookies. The Game can read it from its own URL, so it opens
 * only the HTML that the Game already is.
 */
interface DocumentPass {
  gameId: string;
  versionId: string;
  credentialId?: string;
}

const DOCUMENT_PASS: Purpose<DocumentPass> = { name: 'document pass' };

// One answer for "does not exist" and "not yours", so that a draft's existence stays private.
const noSuchGame = () =>
  new AppError(
    'not_found',
    'There is no Game to play here. Check the link, or sign in if it is your draft.',
  );

const deadLink = () =>
  new AppError('not_found', 'This test link no longer works. Call get_game for a fresh one.');

/** Answers "may this person play this version now?". */
@Injectable()
export class AdmissionService {
  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly accounts: AccountsService,
    private readonly tokens: TokensService,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
  ) {}

  async openPage(request: PageRequest): Promise<Admission | { movedTo: string }> {
    const admission =
      request.testToken === undefined
        ? await this.admitVisitor(request)
        : await this.admitTester(request.testToken);
    return admission.game.slug === request.slug ? admission : { movedTo: admission.game.slug };
  }

  /** `html` is read only when called, so that a revalidation reads none. */
  async openDocument(
    gameId: string,
    pass?: string,
  ): Promise<{ versionId: string; html: () => Promise<Buffer> }> {
    const { game } = await this.playable(isUUID(gameId) ? await this.games.findById(gameId) : null);
    const versionId = await this.documentVersion(game, pass);
    const html = async () => {
      const found = await this.versions.findHtml(versionId);
      if (!found) throw noSuchGame();
      return found;
    };
    return { versionId, html };
  }

  private async admitVisitor({ slug, account, staged }: PageRequest): Promise<Admission> {
    const { game, creatorName } = await this.playable(await this.games.findByAddress(slug));
    const preview: Preview | null = staged ? 'staged' : game.status === 'draft' ? 'draft' : null;
    if (preview && account?.id !== game.ownerId) throw noSuchGame();
    const change = staged ? await this.stagedChanges.find(game.id) : null;
    if (staged && !change) {
      throw new AppError(
        'not_found',
        'This Game has no staged version. Remove ?version=staged to play the live one.',
      );
    }
    const { id: versionId } = change?.version ?? (await this.versions.live(game.id));
    return {
      game: { ...game, ...change?.metadata },
      creatorName,
      versionId,
      preview,
      player: this.player(game, account),
      documentPath: preview
        ? this.passPath({ gameId: game.id, versionId }, this.clock.fromNow(DAY))
        : `/frame/${game.id}`,
    };
  }

  private async admitTester(token: string): Promise<Admission> {
    const grant = this.signer.verify(TEST_LINK, token);
    if (!grant || !(await this.stillHolds(grant))) throw deadLink();
    const { gameId, versionId, credentialId, expiresAt } = grant;
    const { game, creatorName } = await this.playable(await this.games.findById(gameId));
    const change = grant.staged ? await this.stagedChanges.find(gameId) : null;
    // Whatever has been staged since, with HTML of its own, is not this link's to show.
    const isStillStaged = (change?.version?.id ?? versionId) === versionId;
    return {
      game: { ...game, ...(isStillStaged && change?.metadata) },
      creatorName,
      versionId,
      preview: 'test',
      player: { id: this.playerId(game, token), displayName: 'Tester', isGuest: false },
      documentPath: this.passPath({ gameId, versionId, credentialId }, new Date(expiresAt)),
    };
  }

  private async documentVersion(game: Game, token: string | undefined): Promise<string> {
    if (token === undefined) {
      if (game.status === 'draft') throw noSuchGame();
      return (await this.versions.live(game.id)).id;
    }
    const pass = this.signer.verify(DOCUMENT_PASS, token);
    if (pass?.gameId !== game.id || !(await this.stillHolds(pass))) throw noSuchGame();
    return pass.versionId;
  }

  private async stillHolds({ gameId, versionId, credentialId }: DocumentPass): Promise<boolean> {
    if (credentialId !== undefined && !(await this.tokens.exists(credentialId))) return false;
    return (await this.versions.find(gameId, versionId)) !== null;
  }

  private async playable(game: Game | null): Promise<{ game: Game; creatorName: string }> {
    const owner = game && (await this.accounts.findById(game.ownerId));
    if (!owner || owner.suspendedAt || game.status === 'suspended') throw noSuchGame();
    return { game, creatorName: owner.displayName };
  }

  /** In the path, because the query belongs to the Game, which may replace it. */
  private passPath(pass: DocumentPass, expiresAt: Date): string {
    return `/frame/${pass.gameId}/${this.signer.sign(DOCUMENT_PASS, pass, expiresAt)}`;
  }

  private player(game: Game, account: Account | null): Player {
    return {
      id: this.playerId(game, account?.id ?? 'guest'),
      displayName: account?.displayName ?? 'Guest',
      isGuest: !account,
    };
  }

  private playerId(game: Game, person: string): string {
    return this.signer.digest('player id', `${game.id} ${person}`).slice(0, 22);
  }
}
