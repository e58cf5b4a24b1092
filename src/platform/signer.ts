import { createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from './clock.js';
import { Settings } from './config/settings.js';

/** Names a use of signed claims. What was signed for one purpose is worthless for another. */
export interface Purpose<Claims> {
  name: string;
  /** Never set: it ties the purpose to the type of its claims. */
  claims?: Claims;
}

@Injectable()
export class Signer {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** URL-safe text. Its holder can read the claims, and cannot change them. */
  sign<Claims>(purpose: Purpose<Claims>, claims: Claims, expiresAt: Date): string {
    const payload = Buffer.from(JSON.stringify([expiresAt.getTime(), claims]));
    return this.seal(purpose, payload.toString('base64url'));
  }

  verify<Claims>(purpose: Purpose<Claims>, token: string): Claims | null {
    const [payload = ''] = token.split('.');
    const given = Buffer.from(token);
    const expected = Buffer.from(this.seal(purpose, payload));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
    const json = Buffer.from(payload, 'base64url').toString();
    const [expiresAt, claims] = JSON.parse(json) as [number, Claims];
    return this.clock.now().getTime() < expiresAt ? claims : null;
  }

  /** A stable value that cannot be traced back to `text` without the server's secret. */
  digest(purpose: string, text: string): string {
    return createHmac('sha256', this.settings.APP_SECRET)
      .update(`${purpose}\n${text}`)
      .digest('base64url');
  }

  private seal(purpose: Purpose<unknown>, payload: string): string {
    return `${payload}.${this.digest(purpose.name, payload)}`;
  }
}
