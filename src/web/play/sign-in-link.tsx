import { withNext } from '../layout/layout.js';
import { isEmbedPath, playPathFor } from './page-paths.js';

/** Nobody signs in from an embed, so there it leads to the play page. */
export function SignInLink({ here, look }: { here: string; look?: 'button' }) {
  return isEmbedPath(here) ? (
    <a class={look} href={playPathFor(here)}>
      Play on MiraDock
    </a>
  ) : (
    <a class={look} href={withNext('/login', here)}>
      Sign in
    </a>
  );
}
