import { Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { AppError } from '../../platform/errors.js';
import { requestOf } from '../../platform/http/request-of.js';
import { quote } from '../../platform/text.js';

/** Refuses what is wrong with a request whoever sends it. */
@Injectable()
export class TransportGuard implements CanActivate {
  constructor(private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const { protocol, headers } = requestOf(context);
    const { PUBLIC_URL, MCP_ALLOWED_ORIGINS: listed, isProduction } = this.settings;
    if (isProduction && protocol !== 'https') {
      throw new AppError(
        'forbidden',
        `HTTPS is required: connect to ${PUBLIC_URL}/mcp. If you did, the operator must set TRUST_PROXY.`,
      );
    }
    // Browsers name the page that sends a request. This stops DNS rebinding.
    const { origin = PUBLIC_URL } = headers;
    if (origin !== PUBLIC_URL && !listed.includes(origin) && !listed.includes('*')) {
      throw new AppError(
        'forbidden',
        `Pages at ${quote(origin)} may not call this endpoint. Call it from outside a browser, or ask the operator to add that origin to MCP_ALLOWED_ORIGINS.`,
      );
    }
    return true;
  }
}
