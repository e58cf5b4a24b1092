import { scoreOf } from '../host/boards/leaderboards.js';
import type { CallHandlers } from '../host/calls.js';
import { isListOfChanges } from '../host/untrusted.js';
import type { RoomEvent } from '../messages.js';
import type { PlaytestSetup } from '../playtest-setup.js';
import { SdkError } from '../sdk-error.js';

const PLAYER = { id: 'playtester', displayName: 'Tester', isGuest: false };
const nothing = () => undefined;

/** The SDK for one signed-in player who agrees to everything, and whose data ends with the page. */
export function scratchCalls(setup: PlaytestSetup, tell: (event: RoomEvent) => void): CallHandlers {
  return {
    ready: nothing,
    gameplayStart: nothing,
    gameplayStop: nothing,
    requestFullscreen: nothing,
    tip: nothing,
    report: nothing,
    getPlayer: () => PLAYER,
    requestSignIn: () => PLAYER,
    snapshot: () => ({ accepted: false }),
    ...boardCalls(setup),
    ...storeCalls(setup),
    ...roomCalls(setup, tell),
  };
}

function boardCalls({ boards }: PlaytestSetup) {
  const bests = new Map<unknown, number>();
  function sortOf(boardId: unknown) {
    const board = boards?.find((known) => known.boardId === boardId);
    if (board || !boards) return board?.sort;
    throw new SdkError(
      'not_found',
      'This Game has no such leaderboard. Define it with set_game_leaderboards.',
    );
  }
  function standings([boardId]: unknown[]) {
    sortOf(boardId);
    const score = bests.get(boardId);
    const entries =
      score === undefined
        ? []
        : [{ rank: 1, score, playerId: PLAYER.id, displayName: PLAYER.displayName, isMe: true }];
    return { entries, total: entries.length };
  }
  return {
    'leaderboards.top': standings,
    'leaderboards.aroundMe': standings,
    'leaderboards.submit'([boardId, given]: unknown[]) {
      const score = scoreOf(given);
      const earlier = bests.get(boardId);
      const best = Math[sortOf(boardId) === 'asc' ? 'min' : 'max'](score, earlier ?? score);
      bests.set(boardId, best);
      return { best, isNewBest: best !== earlier, rank: 1, recorded: true };
    },
  };
}

function storeCalls({ offers }: PlaytestSetup) {
  const held = offers.map(({ sku, kind }) => ({ sku, kind, quantity: 0 }));
  const spentKeys = new Set<string>();
  function holdingOf(sku: unknown) {
    const holding = held.find((known) => known.sku === sku);
    if (holding) return holding;
    throw new SdkError('not_found', 'This Game has no such SKU. Define it with set_game_skus.');
  }
  return {
    'store.list': () => offers,
    'store.entitlements': () => held.filter(({ quantity }) => quantity > 0),
    'store.purchase'([sku]: unknown[]) {
      const holding = holdingOf(sku);
      holding.quantity =
        holding.kind === 'item' || holding.kind === 'access' ? 1 : holding.quantity + 1;
      return holding;
    },
    'store.consume'([sku, key]: unknown[]) {
      const holding = holdingOf(sku);
      if (holding.kind !== 'consumable' || typeof key !== 'string') {
        throw new SdkError('invalid_argument', "store.consume takes a consumable's SKU and a key.");
      }
      if (spentKeys.has(`${holding.sku} ${key}`))
        return { quantity: holding.quantity, repeated: true };
      if (holding.quantity === 0) throw new SdkError('none_left', 'The player has none to spend.');
      spentKeys.add(`${holding.sku} ${key}`);
      return { quantity: --holding.quantity, repeated: false };
    },
  };
}

/** Nobody else ever joins. */
function roomCalls({ minPlayers, maxPlayers }: PlaytestSetup, tell: (event: RoomEvent) => void) {
  function enter() {
    if (maxPlayers < 2)
      throw new SdkError(
        'invalid_argument',
        "This Game's maxPlayers is 1. Raise it with update_game.",
      );
    const roster = {
      players: [{ ...PLAYER, number: 1, isConnected: true }],
      hostId: PLAYER.id,
      minPlayers,
      maxPlayers,
    };
    return { code: 'PLYTST', me: PLAYER.id, revision: 0, roster, state: [] };
  }
  return {
    'rooms.create': enter,
    'rooms.quickMatch': enter,
    'rooms.join'(): never {
      throw new SdkError('not_found', 'A playtest has no other room to join.');
    },
    'room.send': nothing,
    'room.setState'([patch]: unknown[]) {
      if (isListOfChanges(patch))
        tell({
          kind: 'change',
          change: { revision: 0, patch: patch.map(([key, json]) => [key, json]) },
        });
    },
    'room.leave'() {
      tell({ kind: 'closed', reason: 'You left the room.' });
    },
  };
}
