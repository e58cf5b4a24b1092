import type { ComponentChildren } from 'preact';

interface Props {
  action: string;
  label: string;
  look?: 'quiet' | 'danger';
  /** Sent with it, unseen. */
  fields?: Record<string, string>;
  children?: ComponentChildren;
}

export function PostButton({ action, label, look, fields = {}, children }: Props) {
  return (
    <form class="stack" method="post" action={action}>
      {Object.entries(fields).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      {children}
      <button class={look ? `button ${look}` : 'button'}>{label}</button>
    </form>
  );
}

/** For what cannot be undone: it asks first, in a popover, which needs no script. */
export function AskFirst({
  id,
  question,
  confirm,
  children,
  ...form
}: Props & Record<'id' | 'question' | 'confirm', string>) {
  return (
    <>
      <button type="button" class="button danger" popovertarget={id}>
        {form.label}
      </button>
      <div id={id} class="card ask stack" popover="auto" role="dialog" aria-label={form.label}>
        <PostButton {...form} label={confirm} look="danger">
          <p>{question}</p>
          {children}
        </PostButton>
        <button type="button" class="button quiet" popovertarget={id} popovertargetaction="hide">
          Cancel
        </button>
      </div>
    </>
  );
}
