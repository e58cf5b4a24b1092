import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { guestPathIn } from './sockets.js';

// A guest is a process that uses another's database. It keeps one idle connection to the owner for
// as long as it runs, because its pool may have none open between two queries.

const GREETING_TIMEOUT_MS = 5_000;
const MAX_WAIT_FOR_GUESTS_MS = 30_000;

export interface Guests {
  /** Admits no more guests, and waits for the present ones to finish. */
  waitUntilGone(): Promise<void>;
}

export async function admitGuests(path: string, url: string): Promise<Guests> {
  const present = new Set<Socket>();
  const server = createServer((guest) => {
    present.add(guest);
    guest.on('close', () => present.delete(guest));
    guest.on('error', () => guest.destroy());
    guest.resume().write(`${url}\n`);
  });
  await once(server.listen(path), 'listening');

  return {
    async waitUntilGone() {
      const patience = setTimeout(() => {
        for (const guest of present) guest.destroy();
      }, MAX_WAIT_FOR_GUESTS_MS);
      await once(server.close(), 'close');
      clearTimeout(patience);
    },
  };
}

/** Gives undefined if the owner is gone, or has begun to close. */
export function joinAsGuest(
  socketFolder: string,
): Promise<{ url: string; close(): Promise<void> } | undefined> {
  return new Promise((resolve) => {
    const socket = connect(guestPathIn(socketFolder));
    const leave = () => void socket.destroy();
    socket.setTimeout(GREETING_TIMEOUT_MS, leave);
    socket.on('error', leave);
    socket.on('close', () => {
      resolve(undefined);
    });
    createInterface({ input: socket })
      .on('error', leave)
      .once('line', (url) => {
        socket.setTimeout(0);
        resolve({
          url,
          close() {
            leave();
            return Promise.resolve();
          },
        });
      });
  });
}
