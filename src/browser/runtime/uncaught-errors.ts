import { SdkError } from '../sdk-error.js';
import type { HostLink } from './host-link.js';
import { isExtension, isSurelyInGame, placeOf, placesIn } from './places.js';
import type { Place } from './places.js';

const OWN_URL =
  /https?:\/\/[^/\s]+\/frame\/[\w-]+\/?(?:~[\w.-]+\/|[\w-]{40,}\.[\w-]{43})?([\w./-]*)(?:\?miradock-pass=[\w.~-]*)?/g;

/** The innermost of the Game's own lines in an error's stack. */
function placeIn(error: unknown): Place | undefined {
  // An SdkError is created in the runtime, so its lines do not point into the Game's code.
  if (!(error instanceof Error) || error instanceof SdkError) return undefined;
  const places = placesIn(error);
  return places.find(isSurelyInGame) ?? places[0];
}

/** Sends the Game's uncaught errors to the host page, for a player's report and for its insights. */
export function forwardUncaughtErrors(host: HostLink): void {
  let last = '';
  const forward = (text: string, place: Place = {}) => {
    const { file, line } = place;
    // Remove the Game's URLs, because for a private Game they identify the player.
    const message = text.replace(OWN_URL, (_url, path: string) => path || 'the Game');
    // Skip repeats: an error in the main loop is thrown again on every frame.
    if (last === (last = `${file ?? ''} ${line ?? ''} ${message}`)) return;
    host.send({ type: 'play-error', error: { kind: 'uncaught_error', message, ...place } });
    // In a report, lines count in the main page. For any other file, the message names the place.
    host.send(
      file
        ? { type: 'error', message: `${message} (${file}:${line ?? 0})`, line: undefined }
        : { type: 'error', message, line },
    );
  };

  window.addEventListener('error', ({ message, filename, lineno, colno, error }) => {
    if (!message || isExtension(filename)) return;
    const place = placeOf(filename, lineno, colno);
    forward(message, isSurelyInGame(place) ? place : (placeIn(error) ?? place));
  });
  window.addEventListener('unhandledrejection', (event) => {
    const reason: unknown = event.reason;
    const text =
      reason instanceof Error
        ? `${reason.name}: ${reason.message}`
        : typeof reason === 'string'
          ? reason
          : typeof reason;
    forward(`Unhandled rejection: ${text}`, placeIn(reason));
  });
}
