import { SdkError } from '../sdk-error.js';
import type { HostLink } from './host-link.js';

/** Tells the host of each error that the Game does not catch, for a report to carry. */
export function forwardUncaughtErrors(host: HostLink): void {
  const documentUrl = location.origin + location.pathname;
  let last = '';
  const forward = (text: string, line: number | undefined) => {
    // A private Game's URL says who is playing.
    const message = text.replaceAll(documentUrl, 'the Game');
    // A fault in the main loop is thrown again on every frame.
    if (last !== (last = `${line ?? ''} ${message}`)) host.send({ type: 'error', message, line });
  };

  window.addEventListener('error', ({ message, filename, lineno }) => {
    if (message) forward(message, filename.startsWith(documentUrl) ? lineno : undefined);
  });
  window.addEventListener('unhandledrejection', (event) => {
    const reason: unknown = event.reason;
    if (!(reason instanceof Error)) {
      forward(
        `Unhandled rejection: ${typeof reason === 'string' ? reason : typeof reason}`,
        undefined,
      );
      return;
    }
    const line = /:(\d+):\d+/.exec(reason.stack?.split(documentUrl)[1] ?? '')?.[1];
    // An SDK failure is made by the runtime, whose line says nothing about the Game.
    const isOwnLine = line && !(reason instanceof SdkError);
    forward(
      `Unhandled rejection: ${reason.name}: ${reason.message}`,
      isOwnLine ? Number(line) : undefined,
    );
  });
}
