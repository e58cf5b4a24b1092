import type { Surroundings } from '../../modules/plays/access/page-facts.read-model.js';
import { Day } from '../parts/time.js';
import { Icon } from './icons.js';

export function ReleaseNotes({ notes }: { notes: Surroundings['releaseNotes'] }) {
  if (notes.length === 0) return null;
  return (
    <section class="play-section" aria-labelledby="play-notes-title">
      <h2 id="play-notes-title">What's new</h2>
      <ol class="play-notes">
        {notes.map(({ text, releasedAt }) => (
          <li>
            <Day at={new Date(releasedAt)} />
            <p dir="auto">{text}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** The outer element is always there, so that a screen reader announces the inner one. */
export function NewVersionNotice() {
  return (
    <div class="play-news" aria-live="polite">
      <div id="play-new-version" class="play-new-version" hidden>
        <button
          id="play-new-version-load"
          type="button"
          class="play-new-version-load"
          title="Start the Game again in its new version. Your saved progress is kept."
        >
          <Icon name="reload" />
          <span>
            <strong>
              New<span> version</span>
            </strong>{' '}
            <small>Load it</small>
          </span>
        </button>
        <button
          id="play-new-version-dismiss"
          type="button"
          class="play-control"
          title="Not now"
          aria-label="Not now"
        >
          <Icon name="close" />
        </button>
      </div>
    </div>
  );
}
