import type { FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { stampForms } from '../forms/stamp-forms.js';

/** No inline script or style, so markup that slipped into a page could still do nothing. */
const CONTENT_RULES = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' https: data:",
  "connect-src 'self'",
  "base-uri 'none'",
].join('; ');

export const PAGE_POLICY = `${CONTENT_RULES}; form-action 'self'; frame-ancestors 'none'`;

/**
 * It has no `frame-ancestors`, because even `*` refuses a sandboxed page or a desktop app. It names the
 * site, because in a sandbox Safari matches nothing to `'self'`.
 */
export function embedPolicy(siteUrl: string): string {
  const own = `'self' ${siteUrl} ${siteUrl.replace(/^http/, 'ws')}`;
  return `${CONTENT_RULES.replaceAll("'self'", own)}; form-action 'none'`;
}

export function sendPage(
  reply: FastifyReply,
  page: VNode,
  headers: Record<string, string> = {},
): void {
  sendHtml(reply, stampForms(`<!doctype html>${renderToString(page)}`, reply.request.url), headers);
}

export function sendHtml(reply: FastifyReply, html: string, headers: Record<string, string>): void {
  // Nest's default for a POST.
  if (reply.statusCode === 201) reply.status(200);
  void reply
    .headers({
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': PAGE_POLICY,
      'x-content-type-options': 'nosniff',
      // Test links carry a secret in their query.
      'referrer-policy': 'same-origin',
      // Every page names who is signed in, and one shows a new token.
      'cache-control': 'no-store',
      ...headers,
    })
    .send(html);
}
