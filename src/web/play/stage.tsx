import type { PlayConfig } from '../../browser/play-config.js';

import { Icon } from './icons.js';
import { isEmbedPath } from './page-paths.js';
import { PurchasePrompt } from './purchase-prompt.js';
import { ReportForm } from './report-form.js';
import { SaveNotices, SavePrompts } from './saves.js';
import { SharePrompt } from './share-prompt.js';
import { SignInLink } from './sign-in-link.js';

interface StageProps {
  orientation: PlayConfig['orientation'];
  /** This page's own path and query. */
  here: string;
}

/** The area that holds the Game's frame, with the notices and prompts that fullscreen must show. */
export function Stage({ orientation, here }: StageProps) {
  return (
    <section id="play-stage" class="play-stage" aria-label="Game">
      <div id="play-screen" class="play-screen" />
      <div id="play-toasts" class="play-toasts" aria-live="polite" />
      <div class="play-notices" role="status">
        <noscript>
          <p>Games need JavaScript. Turn it on, then reload this page.</p>
        </noscript>
        <p id="play-loading">Loading…</p>
        <p id="play-progress" hidden>
          <label>
            <span id="play-progress-text" /> <progress id="play-progress-bar" />
          </label>
        </p>
        <p id="play-unreachable" hidden>
          This browser cannot open the Game's own address under localhost. Use another browser, or
          start the server with GAMES_DOMAIN=none.
        </p>
        <p id="play-download" hidden>
          The Game offers you a file: <bdi id="play-download-name" />{' '}
          <a id="play-download-save" href="#play-download">
            Save it
          </a>{' '}
          <button id="play-download-dismiss" type="button" class="link">
            No thanks
          </button>
        </p>
        {orientation !== 'any' && (
          <p class={`play-turn-to-${orientation}`}>
            Turn your device {orientation === 'landscape' ? 'sideways' : 'upright'} for this Game.
          </p>
        )}
        <div id="play-outbox" class="outbox-notices" />
        <p id="play-invite-note" role="status" hidden />
        <SaveNotices here={here} />
        <p id="play-stopped" hidden>
          The Game has stopped responding.{' '}
          <a href={here} target="_self">
            Start it again
          </a>
        </p>
      </div>
      <div id="play-paused" class="play-cover" hidden>
        <div class="play-prompt">
          <h2>Paused</h2>
          <button id="play-resume" type="button" class="button">
            Resume
          </button>
        </div>
      </div>
      <div
        id="play-sign-in"
        class="play-cover"
        role="dialog"
        aria-labelledby="play-sign-in-title"
        tabIndex={-1}
        hidden
      >
        <div class="play-prompt">
          <h2 id="play-sign-in-title">Play as yourself?</h2>
          <p>
            <span id="play-sign-in-reason" />{' '}
            {isEmbedPath(here)
              ? 'That works only on MiraDock, which opens in a new tab.'
              : 'The Game will see your name, and start again.'}
          </p>
          <SignInLink here={here} look="button" />
          <button id="play-stay-guest" type="button" class="button quiet">
            Stay a guest
          </button>
        </div>
      </div>
      <ReportForm />
      <PurchasePrompt />
      <SharePrompt />
      <SavePrompts />
      <div id="play-ended" class="play-cover" role="alert" hidden>
        <div class="play-prompt">
          <h2>This play has ended</h2>
          <p id="play-ended-reason" />
          <a class="button" href={here} target="_self">
            Reload
          </a>
        </div>
      </div>
      <button
        id="play-exit-fullscreen"
        type="button"
        class="play-control play-exit"
        aria-label="Leave fullscreen"
      >
        <Icon name="shrink" />
      </button>
    </section>
  );
}
