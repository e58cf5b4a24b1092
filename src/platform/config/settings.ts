import { isIP } from 'node:net';
import { isEmail, IsIn, IsOptional, IsString } from 'class-validator';
import { LimitSettings } from './limit-settings.js';
import { HostList, OriginList, Satisfies, Switch, WholeNumber } from './setting-kinds.js';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const isOrigin = (text: string) => {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
};

function isAddressOrRange(text: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(text.trim()) ?? [];
  const family = isIP(address);
  return family > 0 && Number(bits) > 0 && Number(bits) <= (family === 4 ? 32 : 128);
}

const isProxyRule = (text: string) =>
  /^(true|false|\d+)$/i.test(text) || text.split(',').every(isAddressOrRange);

/** Each property is the environment variable of the same name; docs/settings.md explains them. */
export class Settings extends LimitSettings {
  @IsString()
  NODE_ENV = 'development';

  @WholeNumber(1, 65535)
  PORT = 3000;

  @IsString()
  HOST = '127.0.0.1';

  @IsOptional()
  @WholeNumber(1, 65535)
  OPS_PORT?: number;

  @WholeNumber(0, 600)
  DRAIN_SECONDS = 0;

  /** An origin with no trailing slash. Every absolute URL starts with it. */
  @Satisfies(isOrigin, 'an http or https URL with no path, such as https://games.example.com')
  PUBLIC_URL!: string;

  /** After loading it is a domain with an optional port, or undefined for none. */
  @Satisfies(
    (text) => /^(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d+)?$/i.test(text),
    'a domain with no https:// or path, such as example-games.net, or none',
  )
  GAMES_DOMAIN?: string;

  @Satisfies(
    (text) => /^postgres(ql)?:\/\//.test(text),
    'a PostgreSQL URL, such as postgres://user:password@host/database',
  )
  DATABASE_URL?: string;

  /** The same database, past the pooler that DATABASE_URL names. */
  @Satisfies(
    (text) => /^postgres(ql)?:\/\//.test(text),
    'a PostgreSQL URL, such as postgres://user:password@host/database',
  )
  DATABASE_DIRECT_URL?: string;

  @WholeNumber(1, 1000)
  DATABASE_POOL_SIZE = 10;

  @WholeNumber(1, 600)
  DATABASE_TIMEOUT_SECONDS = 5;

  @Satisfies((text) => /^rediss?:\/\/./.test(text), 'a Redis URL, such as redis://host:6379')
  REDIS_URL?: string;

  @IsString()
  DATA_DIR = './data';

  @Satisfies((text) => /^[\w.-]+$/.test(text), "a bucket's name, such as games")
  S3_BUCKET?: string;

  @Satisfies(
    (text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''),
    'an http or https URL, such as https://s3.example.com',
  )
  S3_ENDPOINT?: string;

  @IsString()
  S3_REGION = 'us-east-1';

  @IsOptional()
  @IsString()
  S3_ACCESS_KEY_ID?: string;

  @IsOptional()
  @IsString()
  S3_SECRET_ACCESS_KEY?: string;

  /** False while a site moves back to PostgreSQL, and still has blobs to read from S3. */
  @Switch()
  S3_WRITE = true;

  @WholeNumber(4)
  BLOB_CACHE_MIB = 128;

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

  @Satisfies(
    (text) => /^[\w.~-]{16,}$/.test(text),
    'at least 16 letters and digits: try `openssl rand -hex 24`',
  )
  PLAYTEST_DATABASE_PASSWORD?: string;

  @WholeNumber(0, 64)
  PLAYTEST_CONCURRENCY = 2;

  /** Not from the number of cores, so that an API needs the same memory on any machine. */
  @WholeNumber(1)
  VALIDATION_THREADS = 2;

  @WholeNumber(1)
  RULES_THREADS = 2;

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

  get mcpUrl(): string {
    return `${this.PUBLIC_URL}/mcp`;
  }

  /** What people are told to connect to. */
  get fullMcpUrl(): string {
    return `${this.mcpUrl}/all`;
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
