import { defineErrors } from '../../platform/errors.js';
import { formatBytes, quote } from '../../platform/text.js';

export const VersionErrors = defineErrors({
  unknownVersion: () => ({
    code: 'not_found',
    forAgents:
      'This Game has no such version. Pick one from list_game_versions, or from its Versions page.',
    forPeople: 'This Game has no such version. Pick one from its Versions page.',
  }),
  noStagedVersion: () => ({
    code: 'not_found',
    text: 'This Game has no staged version. Ask for the live one.',
  }),
  notArchived: ({ state, action }: Record<'state' | 'action', string>) => ({
    code: 'validation_error',
    text: `That is the ${state} version, and only an archived one can be ${action}. Pick another.`,
  }),
  hasOpenMatches: () => ({
    code: 'validation_error',
    text: "Players are still in matches of that version, or it holds their tries at today's daily puzzle. Delete it once those have ended or expired.",
  }),
  unknownFile: ({ path }: { path: string }) => ({
    code: 'not_found',
    forAgents: `That version has no file ${quote(path)}. get_game_source with no path lists its files.`,
  }),
  notText: ({ path, size, limit }: { path: string; size: number; limit: number }) => ({
    code: 'validation_error',
    forAgents: `${quote(path)} (${formatBytes(size)}) is not UTF-8 text of at most ${formatBytes(limit)}, so it cannot be read or patched. To replace it, call create_upload with its path.`,
  }),
  linesOutOfRange: ({ lineCount }: { lineCount: number }) => ({
    code: 'validation_error',
    forAgents: `The file has ${lineCount} lines. Give a startLine among them, and no endLine before it.`,
  }),
});
