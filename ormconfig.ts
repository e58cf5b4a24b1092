import type { PoolConfig } from 'pg';
import { DataSource } from 'typeorm';
import { Member } from './src/modules/access/member.entity.js';
import { Account } from './src/modules/accounts/account.entity.js';
import { Achievement } from './src/modules/achievements/achievement.entity.js';
import { HiddenShowcase } from './src/modules/achievements/hidden-showcase.entity.js';
import { Unlock } from './src/modules/achievements/unlock.entity.js';
import { Connection } from './src/modules/auth/oauth/connection.entity.js';
import { OauthRecord } from './src/modules/auth/oauth/oauth-record.entity.js';
import { Password } from './src/modules/auth/passwords/password.entity.js';
import { MailAddress } from './src/modules/auth/recovery/mail-address.entity.js';
import { Session } from './src/modules/auth/sessions/session.entity.js';
import { McpToken } from './src/modules/auth/tokens/mcp-token.entity.js';
import { Editor } from './src/modules/editors/editor.entity.js';
import { Submission } from './src/modules/forms/submission.entity.js';
import { FormerSlug } from './src/modules/games/former-slug.entity.js';
import { Game } from './src/modules/games/game.entity.js';
import { Image } from './src/modules/images/image.entity.js';
import { Screenshot } from './src/modules/images/screenshot.entity.js';
import { InsightDay } from './src/modules/insights/insight-day.entity.js';
import { Issue } from './src/modules/issues/issue.entity.js';
import { Leaderboard } from './src/modules/leaderboards/leaderboard.entity.js';
import { MatchAction } from './src/modules/matches/match-action.entity.js';
import { MatchSeat } from './src/modules/matches/match-seat.entity.js';
import { Match } from './src/modules/matches/match.entity.js';
import { BoardEntryRecord } from './src/modules/leaderboards/scores/board-entry.entity.js';
import { BoardSpan } from './src/modules/leaderboards/scores/board-span.entity.js';
import { HeldScore } from './src/modules/leaderboards/scores/held-score.entity.js';
import { AbuseReport } from './src/modules/moderation/abuse-report.entity.js';
import { AuditEntry } from './src/modules/moderation/audit-entry.entity.js';
import { GameDayChange } from './src/modules/plays/activity/game-day-change.entity.js';
import { GameDay } from './src/modules/plays/activity/game-day.entity.js';
import { GamePlayer } from './src/modules/plays/activity/game-player.entity.js';
import { GameVisitor } from './src/modules/plays/activity/game-visitor.entity.js';
import { LastPlay } from './src/modules/plays/activity/last-play.entity.js';
import { Like } from './src/modules/plays/activity/like.entity.js';
import { PlayRecord } from './src/modules/plays/activity/play-record.entity.js';
import { CoverAttempt } from './src/modules/playtest/cover-attempt.entity.js';
import { PlaytestWorker } from './src/modules/playtest/playtest-worker.entity.js';
import { Playtest } from './src/modules/playtest/playtest.entity.js';
import { HtmlWrite } from './src/modules/publishing/html-write.entity.js';
import { Report } from './src/modules/reports/report.entity.js';
import { Review } from './src/modules/review/review.entity.js';
import { RoomServer } from './src/modules/rooms/room-server.entity.js';
import { Room } from './src/modules/rooms/room.entity.js';
import { Seat } from './src/modules/rooms/seat.entity.js';
import { Sandbox } from './src/modules/sandboxes/sandbox.entity.js';
import { KeptSave } from './src/modules/saves/kept-save.entity.js';
import { SavePart } from './src/modules/saves/save-part.entity.js';
import { Save } from './src/modules/saves/save.entity.js';
import { RemixCredit } from './src/modules/sharing/remix-credit.entity.js';
import { Purchase } from './src/modules/store/ledger/purchase.entity.js';
import { TestPurchase } from './src/modules/store/ledger/test-purchase.entity.js';
import { PayoutAccount } from './src/modules/store/payouts/payout-account.entity.js';
import { Monetization } from './src/modules/store/skus/monetization.entity.js';
import { Sku } from './src/modules/store/skus/sku.entity.js';
import { UploadLink } from './src/modules/uploads/upload-link.entity.js';
import { GameFile } from './src/modules/versions/files/game-file.entity.js';
import { HeldFile } from './src/modules/versions/files/held-file.entity.js';
import { Release } from './src/modules/versions/release.entity.js';
import { StagedChange } from './src/modules/versions/staged-change.entity.js';
import { Version } from './src/modules/versions/version.entity.js';
import { BlobChunk } from './src/platform/blobs/blob-chunk.entity.js';
import { BlobObject } from './src/platform/blobs/blob-object.entity.js';
import { StoredBlob } from './src/platform/blobs/stored-blob.entity.js';
import { MIGRATIONS } from './src/platform/database/migrations/index.js';
import { PostgresNamingStrategy } from './src/platform/database/naming-strategy.js';
import { PendingDeletion } from './src/platform/deletion/pending-deletion.entity.js';

/** The one data source, for the product, its tests and the TypeORM command line. */
export function createDataSource(url: string | undefined, pool: PoolConfig = {}): DataSource {
  return new DataSource({
    type: 'postgres',
    url,
    extra: pool,
    entities: [
      AbuseReport,
      Account,
      Achievement,
      AuditEntry,
      BlobChunk,
      BlobObject,
      BoardEntryRecord,
      BoardSpan,
      Connection,
      CoverAttempt,
      FormerSlug,
      Game,
      GameDay,
      GameDayChange,
      GameFile,
      GamePlayer,
      GameVisitor,
      HeldFile,
      HeldScore,
      HiddenShowcase,
      HtmlWrite,
      Image,
      Screenshot,
      InsightDay,
      Issue,
      KeptSave,
      LastPlay,
      Leaderboard,
      Match,
      MatchAction,
      MatchSeat,
      Like,
      MailAddress,
      McpToken,
      Member,
      Editor,
      RemixCredit,
      Monetization,
      OauthRecord,
      Password,
      PayoutAccount,
      PendingDeletion,
      PlayRecord,
      Playtest,
      PlaytestWorker,
      Purchase,
      Release,
      Report,
      Review,
      Room,
      RoomServer,
      Sandbox,
      Save,
      SavePart,
      Seat,
      Session,
      Sku,
      StagedChange,
      StoredBlob,
      Submission,
      TestPurchase,
      Unlock,
      UploadLink,
      Version,
    ],
    migrations: MIGRATIONS,
    migrationsTableName: 'schema_migrations',
    namingStrategy: new PostgresNamingStrategy(),
    synchronize: false,
    installExtensions: false,
  });
}

export default createDataSource(process.env.DATABASE_URL);
