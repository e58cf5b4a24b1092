import { Icon } from './icons.js';
import { SignInLink } from './sign-in-link.js';

// The page's script fills these in.

export function Reactions() {
  return (
    <>
      <div class="play-actions">
        <button id="play-like" type="button" class="button quiet" aria-pressed="false">
          <Icon name="heart" /> Like <span id="play-like-count" />
        </button>
        <button id="play-report-open" type="button" class="button quiet">
          <Icon name="flag" /> Report
        </button>
      </div>
      <p id="play-guest-like" class="play-player" hidden>
        Your Like will count once you sign in.
      </p>
    </>
  );
}

export function TipButton({ isShown }: { isShown: boolean }) {
  return (
    <div class="play-tip" hidden={!isShown}>
      <button id="play-tip" type="button" class="button">
        Tip the Creator
      </button>
      <small id="play-tip-thanks" role="status" hidden>
        Thank you! Your tip has been sent.
      </small>
    </div>
  );
}

export function Boards({ here }: { here: string }) {
  return (
    <section id="play-boards" class="play-section" hidden>
      <h2>Leaderboard</h2>
      <select id="play-board-choice" aria-label="Leaderboard" />
      <small id="play-board-verified" hidden>
        <strong>✓ Verified.</strong> The server works out every score.
      </small>
      <table class="play-board" aria-label="Rank, player and score">
        <tbody id="play-board-rows" />
      </table>
      <small id="play-board-note" />
      <p id="play-guest-score" class="notice" hidden>
        <SignInLink here={here} /> to put your score on the board.
      </p>
    </section>
  );
}

export function Achievements({ here }: { here: string }) {
  return (
    <details id="play-achievements" class="play-section play-achievements" hidden>
      <summary>
        Achievements <small id="play-achievement-count" />
      </summary>
      <p id="play-guest-achievements" class="notice" hidden>
        <SignInLink here={here} /> to collect achievements on your profile.
      </p>
      <ul id="play-achievement-list" class="achievements" />
      <small id="play-achievement-note" />
    </details>
  );
}

export function OwnReports() {
  return (
    <section id="play-own-reports" class="play-section" hidden>
      <h2>Your reports</h2>
      <ul id="play-own-report-list" class="play-own-reports" />
    </section>
  );
}
