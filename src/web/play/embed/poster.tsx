import type { ComponentChildren } from 'preact';
import { Icon } from '../icons.js';
import { playPathFor } from '../page-paths.js';

export function Poster({
  coverUrl,
  children,
}: {
  coverUrl: string | null;
  children: ComponentChildren;
}) {
  return (
    <div id="play-poster" class="embed-poster">
      {coverUrl && <img src={coverUrl} alt="" />}
      <div>{children}</div>
    </div>
  );
}

/** A Game that started unasked could take the reader's keyboard, scroll their page and make a noise. */
export function StartPoster({ title, coverUrl }: { title: string; coverUrl: string | null }) {
  return (
    <Poster coverUrl={coverUrl}>
      {!coverUrl && <h2 dir="auto">{title}</h2>}
      <button id="play-start" type="button" class="button" disabled>
        Play
      </button>
    </Poster>
  );
}

export function LinkBack({ here }: { here: string }) {
  return (
    <a class="embed-link" href={playPathFor(here)} title="Play on MiraDock">
      <span>Play on MiraDock</span>
      <Icon name="newTab" />
    </a>
  );
}
