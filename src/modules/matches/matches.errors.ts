import { defineErrors } from '../../platform/errors.js';
import { formatBytes, quote } from '../../platform/text.js';
import type { Fault } from '../rules/rules-protocol.js';

/** `sdk_code` is the `code` that the Game's call rejects with. */
const refused = (text: string) =>
  ({ code: 'validation_error', text, details: { sdk_code: 'move_refused' } }) as const;

export const lostScore = (boardId: string): Fault => ({
  message: `A score was lost, as the Game has no leaderboard ${quote(boardId)}. Define it with set_game_leaderboards.`,
});

export const lostAchievement = (key: string): Fault => ({
  message: `An achievement was lost, as the Game has none with the key ${quote(key)}. Define it with set_game_achievements.`,
});

const describeFault = ({ message, line }: Fault) =>
  `The rules failed${line ? ` at line ${line}` : ''}. ${message}`;

export const MatchErrors = defineErrors({
  noRules: () => ({
    code: 'validation_error',
    forAgents:
      'This version has no <script type="miradock/rules">. Add one: get_guide has the topic rules.',
    forPeople: 'This Game has no matches.',
  }),
  unknownMatch: () => ({
    code: 'not_found',
    text: 'There is no such match, or it is not yours. If you have signed in or out, reload the page. Otherwise start a new one.',
  }),
  notInvited: () => ({ code: 'not_found', text: 'This page was not opened from a match.' }),
  matchFull: () => ({
    code: 'validation_error',
    text: 'That match has all its players. Start a new one.',
    details: { sdk_code: 'room_full' },
  }),
  playerCount: ({ min, max }: Record<'min' | 'max', number>) => ({
    code: 'validation_error',
    forAgents: `A match of this Game is for ${min === max ? min : `${min} to ${max}`}. Give that as players, or change minPlayers and maxPlayers with update_game. A daily match is for 1, and none for more than 8.`,
  }),
  tooLarge: ({ what, limit }: { what: string; limit: number }) => ({
    code: 'validation_error',
    forAgents: `${what} must be JSON of at most ${formatBytes(limit)}. Send less.`,
  }),
  tooManyMatches: ({ limit, isAddress }: { limit: number; isAddress: boolean }) => ({
    code: 'rate_limited',
    text: `${isAddress ? 'The guests at one address' : 'A player'} can have ${limit} open matches of a Game. Finish or resign one${isAddress ? ', or sign in' : ''}.`,
    details: { retry_after_seconds: 3600 },
  }),
  notBegun: () => refused('The match is waiting for players. Move once it has begun.'),
  matchOver: () => refused('The match is over for you. Start a new one.'),
  notYourTurn: () => refused('It is not your turn.'),
  alreadyMoved: () => refused('You have already moved. Wait for that move before the next.'),
  refusedByRules: ({ message }: { message: string }) => refused(message || 'That is not allowed.'),
  /** Only a preview gets the fault, since its text can hold a secret. */
  rulesFailed: ({ fault }: { fault?: Fault }) => ({
    code: 'validation_error',
    text: fault
      ? describeFault(fault)
      : "The Game's rules failed, and nothing was changed. Its Creator can see why.",
    details: { sdk_code: 'rules_failed' },
  }),
  matchBusy: () => ({
    code: 'rate_limited',
    text: 'The match is changing too fast. Try again.',
    details: { retry_after_seconds: 1 },
  }),
  botInvalid: ({ message, line }: Fault) => ({
    code: 'validation_error',
    forAgents: `The bot cannot run${line ? `, at its line ${line}` : ''}: ${message}. Give a function such as (view) => ['guess', 50].`,
  }),
  botOrReplay: () => ({
    code: 'validation_error',
    forAgents:
      'Give either bot, to have matches played, or replay, with a gameId or slug and no html.',
  }),
  nothingToReplay: () => ({
    code: 'not_found',
    forAgents:
      'This Game has no such finished match. Matches expire, and go with their version. Try replay: "latest".',
  }),
});
