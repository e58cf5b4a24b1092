import { Injectable } from '@nestjs/common';
import type { PassParameter } from '../../../browser/frame-pass.js';
import { Clock, HOUR } from '../../../platform/clock.js';
import { Signer } from '../../../platform/signer.js';
import type { Purpose } from '../../../platform/signer.js';
import { framePath } from '../../game-sdk/document/game-hosts.js';
import type { GameAccess } from '../../policy/game-access.js';
import { PolicyErrors } from '../../policy/policy.errors.js';
import { PolicyService } from '../../policy/policy.service.js';
import type { Version } from '../../versions/version.entity.js';
import { VersionsService } from '../../versions/versions.service.js';
import { PageFactsService } from './page-facts.service.js';
import { PlayAccessService } from './play-access.service.js';
import { requirePlayAccess } from './play.js';
import type { Play, PlayIdentity, Preview } from './play.js';
import { PlayerIdsService } from './player-ids.service.js';

/** Who a frame's URL speaks for. The Game can read it, so it holds nothing that the Game may not know. */
export interface Viewer {
  preview?: Preview | null;
  playerId?: string;
  credentialId?: string;
  /** When a tester's link ends, in milliseconds. */
  until?: number;
  isEmbedded?: true;
}

/** Lets one player load one version: in a preview, for a match, or of a Game that guests cannot play. */
interface Pass extends Viewer {
  gameId: string;
  versionId?: string;
}

export const PASS_PARAMETER: PassParameter = 'miradock-pass';

const PASS: Purpose<Pass> = { name: 'frame pass' };
/** Marks a pass that must be valid. Without a valid one, a preview would show the live version. */
const PREVIEW_PREFIX = 'preview~';

/** Pages of release 0.1 put a token at the end of the path. In live play it grants nothing. */
const PATH_TOKEN: Purpose<Pass> = { name: 'document pass' };
export const isPathToken = (path: string) => /^[\w-]{40,}\.[\w-]{40,}$/.test(path);

interface Folder {
  gameId: string;
  isEmbedded: boolean;
}

export interface OpenedFrame {
  version: Version;
  /** Names nobody if the Game is open to guests, so that everybody shares its files' URLs. */
  viewer: Viewer;
}

/**
 * Makes and checks the URL of the document in a Game's frame. No cookie reaches that frame, so the
 * URL itself says who is asking.
 */
@Injectable()
export class FrameUrlsService {
  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly playerIds: PlayerIdsService,
    private readonly playAccess: PlayAccessService,
    private readonly pageFacts: PageFactsService,
  ) {}

  /** Some Games key their saves by their own URL, so the path is the same for every version and player. */
  pathFor(play: Play, expiresAt: Date): string {
    const { game, preview, versionId, account, player, credentialId, isEmbedded } = play;
    const folder = framePath(game.id, isEmbedded);
    if (!preview) return folder + this.passQuery(play);
    const pass: Pass = {
      gameId: game.id,
      versionId,
      preview,
      isEmbedded,
      ...(account && { playerId: player.id }),
      ...(credentialId && { credentialId, until: expiresAt.getTime() }),
    };
    return `${folder}?${PASS_PARAMETER}=${PREVIEW_PREFIX}${this.signer.sign(PASS, pass, expiresAt)}`;
  }

  /**
   * `?miradock-pass=…`, or nothing if the version is open to guests. The runtime takes it out of the
   * URL before the Game runs. It lasts until the end of the next hour, so that within one hour the
   * URL stays the same and the browser's cache serves it.
   */
  passQuery({
    game,
    access,
    versionId,
    player,
    isPinned,
    isEmbedded,
  }: Pick<Play, 'game' | 'access' | 'versionId' | 'player' | 'isPinned' | 'isEmbedded'>): string {
    const isOpen = access.allowsGuests('play');
    if (isOpen && !isPinned) return '';
    const expiresAt = new Date((Math.floor(this.clock.now().getTime() / HOUR) + 2) * HOUR);
    const pass = {
      gameId: game.id,
      versionId,
      playerId: isOpen ? undefined : player.id,
      isEmbedded,
    };
    return `?${PASS_PARAMETER}=${this.signer.sign(PASS, pass, expiresAt)}`;
  }

  async open(folder: Folder, path: string, passToken = ''): Promise<OpenedFrame> {
    const { gameId } = folder;
    const { versionId, preview, playerId, credentialId, until, isEmbedded } = this.passIn(
      folder,
      path,
      passToken,
    );
    const viewer = { preview, playerId, credentialId, until, isEmbedded };
    const access = await this.playAccess.require({ gameId, ...this.identityOf(gameId, viewer) });
    const version =
      (await this.pageFacts.liveVersion(access.game.id, versionId)) ??
      (await this.versions.findForPlay(gameId, versionId));
    if (!version) throw PolicyErrors.noSuchGame();
    return { version, viewer: !preview && access.allowsGuests('play') ? { isEmbedded } : viewer };
  }

  /** Throws unless the viewer may play now. */
  admit(gameId: string, viewer: Viewer): Promise<GameAccess> {
    return requirePlayAccess(this.policy, gameId, this.identityOf(gameId, viewer));
  }

  private identityOf(
    gameId: string,
    { preview = null, playerId, credentialId, isEmbedded }: Viewer,
  ): PlayIdentity {
    const accountId = playerId && this.playerIds.accountIdOf(gameId, playerId);
    return { preview, credentialId, accountId, isEmbedded };
  }

  /** Without a valid pass, a request for live play is a guest's. */
  private passIn({ gameId, isEmbedded }: Folder, path: string, passToken: string): Pass {
    const ofThisGame = (pass: Pass | null) => {
      if (pass?.gameId === gameId) return pass;
      throw PolicyErrors.noSuchGame();
    };
    if (passToken.startsWith(PREVIEW_PREFIX))
      return ofThisGame(this.signer.verify(PASS, passToken.slice(PREVIEW_PREFIX.length)));
    const inPath = isPathToken(path) ? ofThisGame(this.signer.verify(PATH_TOKEN, path)) : undefined;
    if (inPath?.preview) return inPath;
    const pass = this.signer.verify(PASS, passToken);
    return pass?.gameId === gameId ? pass : { gameId, ...(isEmbedded && { isEmbedded }) };
  }
}
