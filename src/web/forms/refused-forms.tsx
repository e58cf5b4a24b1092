import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { posix } from 'node:path';
import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { AppError } from '../../platform/errors.js';
import { localPath } from '../account/local-path.js';
import { Refusal } from '../creator/findings.js';
import { withNext } from '../layout/layout.js';
import { sendHtml } from '../layout/send-page.js';
import { FormError, TypedTexts } from '../parts/notices.js';
import { WAITING_FORM } from './filled-form.js';
import type { FilledForm } from './filled-form.js';
import { fieldsIn } from './html-tree.js';
import { refill, ShownPage } from './shown-page.js';

/** The sign-in form carries a waiting form, and must itself stay under the request limit. */
const MAX_WAITING_LENGTH = 64 * 1024;

const SIGN_IN_ENDED =
  'Your sign-in has ended, so nothing was saved. Sign in again, and you get your form back.';
const SIGNED_IN_AGAIN =
  'You are signed in again. Your form has not been sent: check it, and send it.';

/**
 * Shows a refused form again, with the reason and what was typed. It asks the site for the form's
 * page, as the person's browser would, so a handler only has to throw.
 * Each method returns false if that page cannot be shown.
 */
@Injectable()
export class RefusedForms {
  showAgain(reply: FastifyReply, form: FilledForm, refusal: AppError): Promise<boolean> {
    return this.show(reply, form, <Refusal refusal={refusal} />);
  }

  async askToSignIn(reply: FastifyReply, form: FilledForm): Promise<boolean> {
    const waiting = JSON.stringify(form);
    if (waiting.length > MAX_WAITING_LENGTH) return false;
    const page = withNext('/login', form.page);
    const signIn = { page, action: page, values: { [WAITING_FORM]: waiting }, texts: [] };
    return this.show(reply, signIn, <FormError message={SIGN_IN_ENDED} />);
  }

  /** `cookie` is the new session's, which the browser does not have yet. */
  resume(reply: FastifyReply, form: FilledForm, cookie: string): Promise<boolean> {
    return this.show(reply, form, <p class="notice">{SIGNED_IN_AGAIN}</p>, cookie);
  }

  private async show(
    reply: FastifyReply,
    filled: FilledForm,
    notice: ComponentChildren,
    cookie = reply.request.headers.cookie,
  ): Promise<boolean> {
    const response = await this.fetchPageOf(filled, reply, cookie);
    if (!response) return false;
    const page = new ShownPage(response.body);
    const form = page.findForm(filled);
    if (form) refill(form, filled.values);
    const hasFile = form && fieldsIn(form).some(({ type }) => type === 'file');
    const html = renderToString(
      <div class="stack refusal" tabIndex={-1} autofocus>
        {notice}
        {hasFile && <p class="muted">Choose the file again before you send the form.</p>}
        {!form && <TypedTexts form={filled} />}
      </div>,
    );
    page.addNotice(html, form);
    sendHtml(reply, page.toString(), {
      'content-security-policy': String(response.headers['content-security-policy']),
    });
    return true;
  }

  /** A form with no stamps, or on a page that answered another form, is found at or above its action. */
  private async fetchPageOf(
    { page, action }: FilledForm,
    { statusCode, request: { server, headers, socket } }: FastifyReply,
    cookie = '',
  ) {
    // Above something that is gone is a page about something else.
    const above = statusCode === 404 ? undefined : posix.dirname(action.split('?')[0] ?? '');
    const forwarded = Object.entries(headers).filter(([name]) =>
      /^(host$|x-forwarded-)/.test(name),
    );
    for (const url of new Set([page, action, above].map(localPath))) {
      if (url === undefined || (url === '/' && page !== '/')) continue;
      const response = await server.inject({
        url,
        headers: { ...Object.fromEntries(forwarded), cookie, accept: 'text/html' },
        remoteAddress: socket.remoteAddress,
      });
      if (response.statusCode >= 500) return undefined;
      const isPage = response.headers['content-type']?.toString().startsWith('text/html');
      if (response.statusCode === 200 && isPage) return response;
    }
    return undefined;
  }
}
