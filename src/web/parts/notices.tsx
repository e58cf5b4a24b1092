import type { ComponentChildren } from 'preact';
import type { FilledForm } from '../forms/filled-form.js';

export function FormError({ message }: { message: string | undefined }) {
  return message ? (
    <p class="notice error lines" role="alert">
      {message}
    </p>
  ) : null;
}

// A redirect names one of these, so that no link can put words of its own on a page.
const OUTCOMES = {
  saved: 'Saved.',
  deleted: 'Deleted.',
  removed: 'Removed.',
  suspended: 'Suspended.',
  invited: 'Invited. Tell them to accept under My Games.',
  accepted: 'You are now an editor of this Game.',
  released: 'The staged version is now the live one.',
  releasedOver: 'The staged version is now the live one. It undid a newer change to the live Game.',
  releasedShown: 'What the page showed is published. Other changes are still staged.',
  madeLive: 'That version is now the live one.',
  notesHidden: 'Those notes are hidden from players.',
  savedInReview: 'Saved. Your request is with an admin for review.',
  savedStillRejected: 'Saved. Your rejected request has not been sent again.',
  coverSaved: 'The cover is saved.',
  coverQueued: 'The cover is stored, and will show once the server has processed it.',
  discarded: 'The staged version is discarded.',
  restored: 'That version is staged. Try it, and then publish it.',
  password: 'Your password is changed, and your other browsers are signed out.',
  mailed: 'Open the link that was just mailed to you, within an hour.',
};

export const withOutcome = (path: string, outcome: keyof typeof OUTCOMES) =>
  `${path}${path.includes('?') ? '&' : '?'}done=${outcome}`;

export function Done({ query: { done } }: { query: { done?: string } }) {
  const text = Object.entries(OUTCOMES).find(([name]) => name === done)?.[1];
  return text ? (
    <p class="notice success" role="status">
      {text}
    </p>
  ) : null;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** For a form that can no longer be shown, so that the person can copy what they wrote. */
export function TypedTexts({ form }: { form: FilledForm | undefined }) {
  const texts = form?.texts.flatMap((name) => form.values[name]?.trim() || []) ?? [];
  return texts.length > 0 ? (
    <label>
      What you typed
      <textarea readOnly rows={4} dir="auto" value={texts.join('\n\n')} />
    </label>
  ) : null;
}
