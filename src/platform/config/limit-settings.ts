import { IsOptional } from 'class-validator';
import { WholeNumber } from './setting-kinds.js';

const MIB = 1024 * 1024;

/** The part of `Settings` that says how much of each thing is allowed. */
export class LimitSettings {
  @WholeNumber(1)
  LIMIT_CREDENTIAL_PER_MINUTE = 300;

  @WholeNumber(0)
  LIMIT_CREDENTIAL_BURST = 30;

  @WholeNumber(1)
  LIMIT_ACCOUNT_PER_MINUTE = 300;

  @WholeNumber(1)
  LIMIT_INVALID_CREDENTIAL_PER_MINUTE = 60;

  @WholeNumber(1)
  LIMIT_SIGN_INS_PER_MINUTE = 10;

  @WholeNumber(1)
  LIMIT_SIGN_INS_PER_USERNAME_PER_MINUTE = 30;

  @WholeNumber(1)
  LIMIT_SIGN_INS_PER_ADDRESS_PER_MINUTE = 30;

  @WholeNumber(1)
  LIMIT_SIGN_UPS_PER_HOUR = 60;

  @WholeNumber(1)
  LIMIT_PASSWORD_FORMS_PER_MINUTE = 200;

  @WholeNumber(1)
  LIMIT_TOKENS_PER_ACCOUNT = 100;

  @WholeNumber(1)
  LIMIT_HTML_WRITES_PER_HOUR = 30;

  @WholeNumber(1)
  LIMIT_HTML_WRITES_PER_DAY = 200;

  @WholeNumber(1)
  LIMIT_EDIT_BUDGET_FACTOR = 10;

  @WholeNumber(1)
  LIMIT_RELEASES_PER_GAME = 200;

  @WholeNumber(1)
  LIMIT_EDITORS_PER_GAME = 20;

  @WholeNumber(1)
  LIMIT_STORAGE_BYTES = 500 * MIB;

  @WholeNumber(1)
  LIMIT_GAME_BYTES = 2 * MIB;

  @WholeNumber(1)
  LIMIT_UPLOADED_PAGE_BYTES = 16 * MIB;

  /** Sizes are stored as 32-bit integers. */
  @WholeNumber(1, 2000 * MIB)
  LIMIT_VERSION_BYTES = 200 * MIB;

  @WholeNumber(1, 20_000)
  LIMIT_VERSION_FILES = 2000;

  @WholeNumber(1)
  LIMIT_STORED_FILES = 500_000;

  @WholeNumber(1, 86_400)
  LIMIT_UPLOAD_SECONDS = 900;

  @WholeNumber(1)
  LIMIT_UPLOAD_BYTES_IN_FLIGHT = 2048 * MIB;

  @WholeNumber(1)
  LIMIT_UPLOADS_PER_HOUR = 600;

  @WholeNumber(1024)
  LIMIT_REQUEST_BYTES = MIB;

  @WholeNumber(1024)
  LIMIT_LARGE_REQUEST_BYTES = 16 * MIB;

  @WholeNumber(1024)
  LIMIT_BODY_BYTES_IN_FLIGHT = 48 * MIB;

  @WholeNumber(1)
  LIMIT_REQUESTS_IN_FLIGHT = 2000;

  @WholeNumber(1, 86_400)
  LIMIT_REQUEST_SECONDS = 120;

  @WholeNumber(0, 86_400)
  LIMIT_QUERY_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_TEST_URL_SECONDS = 3600;

  @WholeNumber(1)
  LIMIT_SAVE_BYTES = MIB;

  @IsOptional()
  @WholeNumber(1)
  LIMIT_ACCOUNT_SAVE_BYTES?: number;

  @WholeNumber(1)
  LIMIT_LARGE_SAVE_READS_PER_MINUTE = 6;

  @WholeNumber(1)
  LIMIT_HTML_DEPTH = 512;

  @WholeNumber(1)
  LIMIT_VALIDATION_SECONDS = 10;

  @WholeNumber(32)
  LIMIT_VALIDATION_MEMORY_MIB = 512;

  @WholeNumber(1)
  LIMIT_VALIDATION_QUEUE = 64;

  @WholeNumber(1)
  LIMIT_PLAYER_REQUESTS_PER_MINUTE = 1200;

  @WholeNumber(1)
  LIMIT_PLAYS_PER_MINUTE = 60;

  @WholeNumber(1)
  LIMIT_OBSERVATIONS_PER_MINUTE = 6000;

  @WholeNumber(1)
  LIMIT_ADDRESS_OBSERVATIONS_PER_MINUTE = 1000;

  @WholeNumber(1)
  LIMIT_SCORES_PER_MINUTE = 60;

  @WholeNumber(1, 1000)
  LIMIT_SHARED_ADDRESS_FACTOR = 10;

  @WholeNumber(1)
  LIMIT_REPORTS_PER_HOUR = 10;

  @WholeNumber(1)
  LIMIT_SNAPSHOTS_PER_HOUR = 20;

  @WholeNumber(1)
  LIMIT_IMAGE_UPLOADS_PER_HOUR = 60;

  @WholeNumber(1)
  LIMIT_ISSUES_PER_HOUR = 20;

  @WholeNumber(1)
  LIMIT_ISSUE_CONTEXT_BYTES = 64 * 1024;

  @WholeNumber(1)
  LIMIT_ISSUE_CONTEXT_DEPTH = 32;

  @WholeNumber(1)
  LIMIT_IMAGE_BYTES = 5 * MIB;

  @WholeNumber(1)
  LIMIT_IMAGE_MEGAPIXELS = 50;

  @WholeNumber(1)
  LIMIT_IMAGE_WAIT_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_SCREENSHOT_SECONDS = 3600;

  @WholeNumber(1)
  LIMIT_CHECKOUTS_PER_HOUR = 30;

  @WholeNumber(1)
  LIMIT_EARNINGS_REQUESTS_PER_MINUTE = 30;

  @WholeNumber(1)
  LIMIT_OAUTH_REQUESTS_PER_MINUTE = 600;

  @WholeNumber(1)
  LIMIT_OAUTH_CLIENTS_PER_HOUR = 100;

  @WholeNumber(1)
  LIMIT_ACCESS_TOKEN_SECONDS = 3600;

  @WholeNumber(1)
  LIMIT_REFRESH_TOKEN_DAYS = 90;

  @WholeNumber(0)
  LIMIT_REFRESH_GRACE_SECONDS = 10;

  @WholeNumber(1)
  LIMIT_SANDBOXES_PER_HOUR = 10;

  @WholeNumber(1)
  LIMIT_SANDBOX_DAYS = 7;

  @WholeNumber(1)
  LIMIT_SANDBOX_GAMES = 3;

  @WholeNumber(1)
  LIMIT_SANDBOX_VERSIONS = 25;

  @WholeNumber(1)
  LIMIT_SANDBOX_BYTES = 10 * MIB;

  @WholeNumber(1)
  LIMIT_SANDBOX_WRITES_PER_MINUTE = 60;

  @WholeNumber(1)
  LIMIT_CLAIM_CODE_SECONDS = 600;

  @WholeNumber(1)
  LIMIT_CLAIM_CODES_PER_HOUR = 20;

  @WholeNumber(1)
  LIMIT_MAILS_PER_HOUR = 5;

  @WholeNumber(1)
  LIMIT_SEARCHES_PER_MINUTE = 120;

  @WholeNumber(1)
  LIMIT_ROOM_MESSAGE_BYTES = 4096;

  @WholeNumber(1)
  LIMIT_ROOM_MESSAGES_PER_SECOND = 30;

  @WholeNumber(1)
  LIMIT_ROOM_STATE_BYTES = 64 * 1024;

  @WholeNumber(1)
  LIMIT_ROOM_STATE_CHANGES_PER_SECOND = 10;

  @WholeNumber(1)
  LIMIT_ROOM_JOINS_PER_MINUTE = 60;

  @WholeNumber(1)
  LIMIT_ROOMS_PER_PLAYER = 5;

  @WholeNumber(1)
  LIMIT_ROOMS_PER_ADDRESS = 300;

  @WholeNumber(1)
  LIMIT_ROOM_AWAY_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_ROOM_HOLD_SECONDS = 600;

  @WholeNumber(1)
  LIMIT_RULES_BYTES = 512 * 1024;

  @WholeNumber(1)
  LIMIT_RULES_MS = 250;

  @WholeNumber(16)
  LIMIT_RULES_MEMORY_MIB = 32;

  @WholeNumber(1)
  LIMIT_RULES_RUNS_PER_HOUR = 120;

  @WholeNumber(1)
  LIMIT_RULES_RUN_SECONDS = 15;

  @WholeNumber(1)
  LIMIT_MATCH_STATE_BYTES = 64 * 1024;

  @WholeNumber(1)
  LIMIT_MATCH_MOVES = 2000;

  @WholeNumber(1)
  LIMIT_MOVES_PER_MINUTE = 240;

  @WholeNumber(1)
  LIMIT_MATCH_ENTRIES_PER_HOUR = 300;

  @WholeNumber(1)
  LIMIT_MATCHES_PER_PLAYER = 20;

  @WholeNumber(1)
  LIMIT_MATCHES_PER_ADDRESS = 1000;

  @WholeNumber(1)
  LIMIT_MATCH_IDLE_DAYS = 14;

  @WholeNumber(1)
  LIMIT_MATCH_KEPT_DAYS = 14;

  @WholeNumber(1)
  LIMIT_FINISHED_MATCHES = 10_000;

  @WholeNumber(1)
  LIMIT_PLAYTESTS_PER_HOUR = 60;

  @WholeNumber(1)
  LIMIT_PLAYTEST_QUEUE = 20;

  @WholeNumber(1)
  LIMIT_PLAYTESTS_AT_ONCE = 3;

  @WholeNumber(1)
  LIMIT_PLAYTEST_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_PLAYTEST_MEMORY_MIB = 1024;
}
