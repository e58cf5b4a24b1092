import { forgetGuestPlay, guestPlays } from './guest-plays.js';

// Fills the home page's "Continue playing" from what this browser has played as a guest.
// For somebody who has signed in since, it moves that list to their account.

async function fill(shelf: HTMLElement, isSignedIn: boolean): Promise<void> {
  const plays = guestPlays();
  if (plays.length === 0) return;
  shelf.hidden = false;
  const games = plays
    .map(({ id, versionId, playedAt }) =>
      [id, versionId, ...(isSignedIn ? [playedAt] : [])].join('_'),
    )
    .join();
  try {
    const response = await fetch(`${isSignedIn ? '/api' : ''}/played?games=${games}`, {
      method: isSignedIn ? 'POST' : 'GET',
      redirect: 'error',
    });
    if (!response.ok) return;
    const cards = document.createRange().createContextualFragment(await response.text());
    shelf.querySelector('ul')?.replaceWith(cards);
    // A Game that is gone would otherwise make an empty shelf open and close on each visit.
    for (const { id } of plays)
      if (isSignedIn || !shelf.querySelector(`[data-game="${id}"]`)) forgetGuestPlay(id);
  } catch {
    // The list stays in the browser, for the next visit.
  } finally {
    hideIfEmpty(shelf);
  }
}

function hideIfEmpty(shelf: HTMLElement): void {
  shelf.hidden = !shelf.querySelector('a');
}

function removeOnSubmit(shelf: HTMLElement): void {
  shelf.addEventListener('submit', (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    forgetGuestPlay(form.dataset.game ?? '');
    form.closest('li')?.remove();
    shelf.querySelector('h2')?.focus({ preventScroll: true });
    hideIfEmpty(shelf);
  });
}

const shelf = document.getElementById('played');
if (shelf) {
  const isSignedIn = 'signedIn' in shelf.dataset;
  if (!isSignedIn) removeOnSubmit(shelf);
  void fill(shelf, isSignedIn);
  // Going back from a Game can bring this page back as it was left.
  window.addEventListener('pageshow', ({ persisted }) => {
    if (persisted) void fill(shelf, isSignedIn);
  });
}
