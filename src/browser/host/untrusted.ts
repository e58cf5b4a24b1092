import type { GameMessage, Handshake } from '../messages.js';
import type { PlayError } from '../observed-play.js';
import { SAVE_AREA_NAMES, type SaveChange } from '../saves/save-area.js';

// A Game can replace the runtime and post anything. These functions rebuild each message from
// validated fields, and return undefined for an invalid one.

function fieldsOf(data: unknown): Record<string, unknown> {
  return typeof data === 'object' && data !== null ? (data as Record<string, unknown>) : {};
}

function isSaveChange(change: unknown): change is SaveChange {
  return (
    Array.isArray(change) &&
    typeof change[0] === 'string' &&
    (typeof change[1] === 'string' || change[1] === null)
  );
}

export function isListOfChanges(changes: unknown): changes is SaveChange[] {
  // Unlike `every`, `findIndex` visits the holes of a sparse array.
  return Array.isArray(changes) && changes.findIndex((change) => !isSaveChange(change)) === -1;
}

const positionOf = (given: unknown) =>
  typeof given === 'number' && Number.isInteger(given) && given > 0 && given < 2 ** 31
    ? given
    : undefined;

function readPlayError(data: unknown): PlayError | undefined {
  const { kind, message, file, line, column } = fieldsOf(data);
  const isKnown =
    kind === 'uncaught_error' || kind === 'missing_file' || kind === 'blocked_request';
  if (!isKnown || typeof message !== 'string') return undefined;
  return {
    kind,
    message,
    file: typeof file === 'string' ? file : undefined,
    line: positionOf(line),
    column: positionOf(column),
  };
}

export function readHandshake(data: unknown): Handshake | undefined {
  // The runtime of release 0.1 sends no path.
  const { type, path = '', search, hash } = fieldsOf(data);
  if (type === 'connect') return { type };
  return type === 'restart' &&
    typeof path === 'string' &&
    typeof search === 'string' &&
    typeof hash === 'string'
    ? { type, path, search, hash }
    : undefined;
}

export function readGameMessage(data: unknown): GameMessage | undefined {
  const { type, id, method, args, area, changes, event, width, message, line } = fieldsOf(data);
  switch (type) {
    case 'call':
      return typeof id === 'number' && typeof method === 'string' && Array.isArray(args)
        ? { type, id, method, args }
        : undefined;
    case 'save': {
      const known = SAVE_AREA_NAMES.find((name) => name === area);
      return known && isListOfChanges(changes) ? { type, area: known, changes } : undefined;
    }
    case 'listening':
      return typeof event === 'string' ? { type, event } : undefined;
    case 'needs-width':
      return typeof width === 'number' && width > 0 ? { type, width } : undefined;
    case 'error': {
      return typeof message === 'string' ? { type, message, line: positionOf(line) } : undefined;
    }
    case 'play-error': {
      const error = readPlayError(fieldsOf(data).error);
      return error && { type, error };
    }
    case 'frame-rate': {
      const { fps } = fieldsOf(data);
      return typeof fps === 'number' && fps >= 0 && fps <= 1000 ? { type, fps } : undefined;
    }
    case 'download': {
      const { name, file } = fieldsOf(data);
      return typeof name === 'string' && file instanceof Blob ? { type, name, file } : undefined;
    }
    case 'progress': {
      const { bytes, isLoading } = fieldsOf(data);
      return typeof bytes === 'number' && bytes >= 0
        ? { type, bytes, isLoading: isLoading === true }
        : undefined;
    }
    case 'input':
    case 'pong':
      return { type };
    default:
      return undefined;
  }
}
