import type { SaveArea } from '../saves/save-area.js';

function splitPair(text: string): [name: string, value: string] {
  const at = text.indexOf('=');
  return [text.slice(0, Math.max(at, 0)).trim(), text.slice(at + 1).trim()];
}

function expiryOf(attributes: string[], now: number): number {
  const byName = new Map(
    attributes.map(splitPair).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const maxAge = byName.get('max-age') ?? '';
  if (/^-?\d+$/.test(maxAge)) return now + Number(maxAge) * 1000;
  const expires = Date.parse(byName.get('expires') ?? '');
  return Number.isNaN(expires) ? Infinity : expires;
}

/** `document.cookie` for Games that save there. Each cookie is stored as `EXPIRY;VALUE`. */
export class CookieJar {
  constructor(
    private readonly area: SaveArea,
    private readonly now: () => number = Date.now,
  ) {}

  read(): string {
    this.dropExpired();
    return this.area
      .entries()
      .map(([name, stored]) => (name && `${name}=`) + stored.slice(stored.indexOf(';') + 1))
      .join('; ');
  }

  /** As in a browser, a cookie that does not fit is dropped without an error. */
  write(cookie: string): void {
    const [pair = '', ...attributes] = cookie.split(';');
    const [name, value] = splitPair(pair);
    const expiry = expiryOf(attributes, this.now());
    this.dropExpired();
    if (name || value) this.area.apply([[name, expiry > this.now() ? `${expiry};${value}` : null]]);
  }

  private dropExpired(): void {
    const expired = this.area.entries().filter(([, stored]) => parseFloat(stored) <= this.now());
    this.area.apply(expired.map(([name]) => [name, null]));
  }
}
