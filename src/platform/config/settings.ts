import { isIP } from 'node:net';
import { isEmail, IsIn, IsOptional, IsString } from 'class-validator';
import { HostList, OriginList, Satisfies, Switch, WholeNumber } from './setting-kinds.js';

const MIB = 1024 * 1024;
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const isOrigin = (text: string) => {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
};

const isProxyRule = (text: string) =>
  /^(true|false|\d+)$/i.test(text) ||
  text.split(',').every((range) => isIP(range.trim().replace(/\/\d{1,3}$/, '')));

/** Each property is the environment variable of the same name; docs/settings.md explains them. */
export class Settings {
  @IsString()
  NODE_ENV = 'development';

  @WholeNumber(1, 65535)
  PORT = 3000;

  @IsString()
  HOST = '127.0.0.1';

  /** An origin with no trailing slash. Every absolute URL starts with it. */
  @Satisfies(isOrigin, 'an http or https URL with no path, such as https://games.example.com')
  PUBLIC_URL!: string;

  @Satisfies(
    (text) => /^postgres(ql)?:\/\//.test(text),
    'a PostgreSQL URL, such as postgres://user:password@host/database',
  )
  DATABASE_URL?: string;

  @WholeNumber(1, 1000)
  DATABASE_POOL_SIZE = 10;

  @Satisfies((text) => /^rediss?:\/\/./.test(text), 'a Redis URL, such as redis://host:6379')
  REDIS_URL?: string;

  @IsString()
  DATA_DIR = './data';

  @Satisfies((text) => text.length >= 32, 'at least 32 characters: try `openssl rand -hex 32`')
  APP_SECRET!: string;

  @Satisfies(isProxyRule, 'true, false, a number of proxies, or their addresses and CIDR ranges')
  TRUST_PROXY = 'false';

  @IsIn(LOG_LEVELS)
  LOG_LEVEL: (typeof LOG_LEVELS)[number] = 'info';

  @Switch()
  SIGNUP = true;

  @Switch()
  ANONYMOUS_SANDBOXES = true;

  @Switch()
  PUBLISH_REVIEW = false;

  @Satisfies(
    (text) => /^smtps?:\/\/./.test(text),
    'an SMTP URL, such as smtps://user:password@host',
  )
  SMTP_URL?: string;

  @Satisfies(isEmail, 'a mail address, such as games@example.com')
  MAIL_FROM?: string;

  @OriginList()
  MCP_ALLOWED_ORIGINS: string[] = [];

  @IsOptional()
  @IsString()
  CHROMIUM_PATH?: string;

  @WholeNumber(0, 64)
  PLAYTEST_CONCURRENCY = 1;

  @HostList()
  GAME_CDN_HOSTS = [
    'cdnjs.cloudflare.com',
    'cdn.jsdelivr.net',
    'unpkg.com',
    'cdn.tailwindcss.com',
    'fonts.googleapis.com',
    'fonts.gstatic.com',
  ];

  @Satisfies((text) => /^[sr]k_\w+$/.test(text), 'a secret or restricted key, starting sk_ or rk_')
  STRIPE_SECRET_KEY?: string;

  @Satisfies((text) => text.startsWith('whsec_'), 'a signing secret, starting whsec_')
  STRIPE_WEBHOOK_SECRET?: string;

  @Satisfies((text) => /^\d{1,2}(\.\d{1,2})?$/.test(text), 'a number from 0 to 99.99, such as 7.5')
  STRIPE_FEE_PERCENT = '0';

  @Satisfies(isOrigin, 'an http or https URL with no path')
  STRIPE_API_URL = 'https://api.stripe.com';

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
  LIMIT_SIGN_UPS_PER_HOUR = 10;

  @WholeNumber(1)
  LIMIT_TOKENS_PER_ACCOUNT = 100;

  @WholeNumber(1)
  LIMIT_HTML_WRITES_PER_HOUR = 30;

  @WholeNumber(1)
  LIMIT_HTML_WRITES_PER_DAY = 200;

  @WholeNumber(1)
  LIMIT_STORAGE_BYTES = 500 * MIB;

  @WholeNumber(1)
  LIMIT_GAME_BYTES = 2 * MIB;

  @WholeNumber(1024)
  LIMIT_REQUEST_BYTES = MIB;

  @WholeNumber(1024)
  LIMIT_LARGE_REQUEST_BYTES = 16 * MIB;

  @WholeNumber(1)
  LIMIT_TEST_URL_SECONDS = 3600;

  @WholeNumber(1)
  LIMIT_SAVE_BYTES = MIB;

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
  LIMIT_SCORES_PER_MINUTE = 60;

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
  LIMIT_ROOMS_PER_ADDRESS = 100;

  @WholeNumber(1)
  LIMIT_ROOM_AWAY_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_PLAYTESTS_PER_HOUR = 60;

  @WholeNumber(1)
  LIMIT_PLAYTEST_QUEUE = 20;

  @WholeNumber(1)
  LIMIT_PLAYTEST_SECONDS = 30;

  @WholeNumber(1)
  LIMIT_PLAYTEST_MEMORY_MIB = 1024;

  get mcpUrl(): string {
    return `${this.PUBLIC_URL}/mcp`;
  }

  /** What people are told to connect to. */
  get fullMcpUrl(): string {
    return `${this.mcpUrl}?toolset=all`;
  }

  get claimUrl(): string {
    return `${this.PUBLIC_URL}/agent/auth/claim`;
  }

  get takesPayments(): boolean {
    return this.STRIPE_SECRET_KEY !== undefined;
  }

  get isProduction(): boolean {
    return this.NODE_ENV === 'production';
  }
}
