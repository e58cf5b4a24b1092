import { defineErrors } from '../../platform/errors.js';
import { formatBytes, quote } from '../../platform/text.js';

export const PlaytestErrors = defineErrors({
  queueFull: () => ({
    code: 'rate_limited',
    text: 'Too many playtests are waiting. Try again in 30 seconds.',
    details: {
      retry_after_seconds: 30,
    },
  }),
  browserFailed: ({ failure }: { failure: string }) => ({
    code: 'internal',
    forAgents: failure,
  }),
  scriptTooLong: ({ seconds, isFast }: { seconds: number; isFast: boolean }) => ({
    code: 'validation_error',
    forAgents: `A script can take ${seconds} seconds. Shorten its waits${isFast ? '' : ', or use clock: "fast"'}.`,
  }),
  scriptBesidePlayers: () => ({
    code: 'validation_error',
    forAgents: 'Give script or players, not both. Each of the players has a script of their own.',
  }),
  tooManyScreenshots: ({ limit }: { limit: number }) => ({
    code: 'validation_error',
    forAgents: `A playtest can take ${limit} screenshots, besides each player's last. Remove some.`,
  }),
  tooMuchCode: ({ limit }: { limit: number }) => ({
    code: 'validation_error',
    forAgents: `The steps' code can have ${limit} characters in all. Shorten it.`,
  }),
  codeInvalid: ({
    path,
    line,
    description,
  }: {
    path: string;
    line: number;
    description: string;
  }) => ({
    code: 'validation_error',
    forAgents: `${path}.code has a syntax error on its line ${line}: ${description}. Correct it.`,
  }),
  outsideViewport: ({ path, width, height }: { path: string; width: number; height: number }) => ({
    code: 'validation_error',
    forAgents: `${path} is outside the ${width}x${height} viewport. Move it.`,
  }),
  savesTooLarge: ({ limit }: { limit: number }) => ({
    code: 'validation_error',
    forAgents: `A player's saves hold ${formatBytes(limit)}. Give less in saves.`,
  }),
  unknownSku: ({ sku, known }: { sku: string; known: string[] }) => ({
    code: 'validation_error',
    forAgents: `The Game has no SKU ${quote(sku)}. ${known.length > 0 ? `In entitlements, use ${known.join(', ')}` : 'Define it with set_game_skus'}.`,
  }),
  workerOutdated: () => ({
    code: 'internal',
    forAgents:
      "A worker of an older release took this playtest, and knows only keys, taps, waits and screenshots. Try again after the server's upgrade.",
  }),
  noBrowser: () => ({
    code: 'validation_error',
    forAgents:
      "No worker on this server has Chromium, so it runs no playtests. Open the Game's testUrl in a browser instead. To enable them, the operator installs Chromium where `miradock worker` or `serve` runs, sets CHROMIUM_PATH if it is not on the PATH, and restarts it.",
  }),
  tooManyAtOnce: ({ limit }: { limit: number }) => ({
    code: 'rate_limited',
    text: `An account can have ${limit} playtests under way. Wait for one to answer.`,
    details: { retry_after_seconds: 5 },
  }),
});
