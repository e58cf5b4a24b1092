import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { personOrGuest } from '../../../platform/actor.js';
import { Clock } from '../../../platform/clock.js';
import { Signer } from '../../../platform/signer.js';
import type { Account } from '../../accounts/account.entity.js';
import type { GameAccess } from '../../policy/game-access.js';
import { PolicyErrors } from '../../policy/policy.errors.js';
import { PolicyService } from '../../policy/policy.service.js';
import { StagedChangesService } from '../../versions/staged-changes.service.js';
import type { Version } from '../../versions/version.entity.js';
import { VersionsService } from '../../versions/versions.service.js';
import { TEST_LINK } from '../game-links.service.js';
import { PlayErrors } from '../plays.errors.js';
import { FrameUrlsService } from './frame-urls.service.js';
import type { Surroundings } from './page-facts.read-model.js';
import { PageFactsService } from './page-facts.service.js';
import { PlayAccessService } from './play-access.service.js';
import { PlayTicketsService } from './play-tickets.service.js';
import { actionOf, assertMayPlay, PLAY_LIFE, requirePlayAccess } from './play.js';
import type { Play, Preview } from './play.js';
import { PlayerIdsService } from './player-ids.service.js';

export interface PageRequest {
  slug: string;
  account: Account | null;
  /** The session that `account` was found by. */
  sessionHash?: string;
  /** `staged`, `review` or a version's id. */
  version?: string;
  testToken?: string;
  /** The version of the match in the page's link. */
  matchVersionId?: string;
  isEmbedded?: true;
}

/** All that a play page needs. In a staged preview, `game` has the staged metadata laid over it. */
export interface PlayPageData extends Play {
  documentPath: string;
  /** The size of the page and its files. */
  bytes: number;
  hidesIndexedDb: boolean;
  /** The page sends this with each call to the player API. */
  ticket: string;
  surroundings: Surroundings;
}

function previewOf(access: GameAccess, version: string | undefined): Preview | null {
  if (version === 'staged' || version === 'review') return version;
  if (version) return 'version';
  if (access.isSuspended && access.allows('inspect')) return 'review';
  return access.game.status === 'draft' ? 'draft' : null;
}

/** Opens the play page. It writes nothing: a play is recorded when the page says that it began. */
@Injectable()
export class PlayPagesService {
  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly policy: PolicyService,
    private readonly playerIds: PlayerIdsService,
    private readonly frameUrls: FrameUrlsService,
    private readonly tickets: PlayTicketsService,
    private readonly playAccess: PlayAccessService,
    private readonly pageFacts: PageFactsService,
  ) {}

  async openPage(
    request: PageRequest,
  ): Promise<PlayPageData | { movedTo: string } | { forSale: GameAccess }> {
    const opened =
      request.testToken === undefined
        ? await this.openForVisitor(request)
        : await this.openForTester(request.testToken, request);
    return 'forSale' in opened || opened.game.slug === request.slug
      ? opened
      : { movedTo: opened.game.slug };
  }

  /** For the page that stands in for a Game that must be bought first. */
  async surroundingsOf(gameId: string): Promise<Surroundings> {
    return (await this.pageFacts.read(gameId)).surroundings;
  }

  /** A ticket for a real play of the live version, with no page. Null if they could not open one. */
  async ticketFor(gameId: string, account: Account | null): Promise<string | null> {
    const access = await this.policy.accessTo(personOrGuest(account), { id: gameId });
    if (!access?.allows('play') || previewOf(access, undefined)) return null;
    const { live, surroundings } = await this.pageFacts.read(access.game.id);
    const player = this.playerIds.playerOf(gameId, account);
    const visit = { game: access.game, access, preview: null, player, account };
    return this.open(visit, live, surroundings, this.clock.fromNow(PLAY_LIFE)).ticket;
  }

  private async openForVisitor({
    slug,
    account,
    sessionHash,
    version,
    matchVersionId,
    isEmbedded,
  }: PageRequest): Promise<PlayPageData | { forSale: GameAccess }> {
    const access = await this.playAccess.forPage(personOrGuest(account), slug, sessionHash);
    if (!access) throw PolicyErrors.noSuchGame();
    const preview = previewOf(access, version);
    if (access.denial(actionOf(preview)) === 'notBought') return { forSale: access };
    const { game } = assertMayPlay(access, { preview, isEmbedded });

    const staged = preview === 'staged';
    const change = staged ? await this.stagedChanges.find(game.id) : null;
    if (staged && !change) {
      throw PlayErrors.nothingStagedToPlay();
    }
    const { live, surroundings } = await this.pageFacts.read(game.id, account?.id);
    const isBehind = !preview && matchVersionId && matchVersionId !== live.id;
    const pinned = isBehind ? await this.versions.find(game.id, matchVersionId) : null;
    const shown =
      version && preview === 'version'
        ? await this.versions.find(game.id, version)
        : (change?.version ?? pinned ?? live);
    if (!shown) throw PolicyErrors.noSuchGame();
    const player = this.playerIds.playerOf(game.id, account);
    const expiresAt = this.clock.fromNow(PLAY_LIFE);
    return this.open(
      {
        game: { ...game, ...change?.metadata },
        access,
        preview,
        player,
        account,
        isEmbedded,
        ...(pinned && { isPinned: true }),
      },
      shown,
      surroundings,
      expiresAt,
    );
  }

  private async openForTester(token: string, { isEmbedded }: PageRequest): Promise<PlayPageData> {
    const grant = this.signer.verify(TEST_LINK, token);
    if (!grant) throw PolicyErrors.deadTestLink();
    const { gameId, versionId, credentialId } = grant;
    const tester = { account: null, preview: 'test', credentialId, isEmbedded } as const;
    const access = await requirePlayAccess(this.policy, gameId, tester);
    const version = await this.versions.find(gameId, versionId);
    if (!version) throw PolicyErrors.deadTestLink();
    const change = grant.staged ? await this.stagedChanges.find(gameId) : null;
    // If other HTML has been staged since the link was made, the link must not show its metadata.
    const isStillStaged = (change?.version?.id ?? versionId) === versionId;
    const player = {
      id: this.playerIds.anonymousId(gameId, token),
      displayName: 'Tester',
      isGuest: false,
    };
    const shown = { ...access.game, ...(isStillStaged && change?.metadata) };
    return this.open(
      { ...tester, game: shown, access, player },
      version,
      (await this.pageFacts.read(gameId)).surroundings,
      new Date(grant.expiresAt),
    );
  }

  private open(
    visit: Omit<Play, 'id' | 'openedAt' | 'versionId'>,
    version: Version,
    surroundings: Surroundings,
    expiresAt: Date,
  ): PlayPageData {
    const play = { ...visit, versionId: version.id, id: randomUUID(), openedAt: this.clock.now() };
    return {
      ...play,
      documentPath: this.frameUrls.pathFor(play, expiresAt),
      bytes: version.byteSize + version.fileBytes,
      hidesIndexedDb: version.hidesIndexedDb,
      ticket: this.tickets.issue(play, expiresAt),
      surroundings,
    };
  }
}
