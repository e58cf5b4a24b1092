import { boardIdOf, countOf, scoreOf } from '../../host/boards/leaderboards.js';
import type { HandlersFor } from '../../host/calls.js';
import { SdkError } from '../../sdk-error.js';
import type { DriverLink } from '../driver-link.js';

/** On the site, the server checks this. */
function countWithin(given: unknown, min: number, max: number): number | undefined {
  const count = countOf(given);
  if (count === undefined || (count >= min && count <= max)) return count;
  throw new SdkError('invalid_argument', `The second argument must be from ${min} to ${max}.`);
}

export function mockLeaderboards(driver: DriverLink): HandlersFor<'leaderboards'> {
  const idOf = (given: unknown) => boardIdOf(given).slice(0, 100);
  return {
    'leaderboards.top': ([given, limit]) =>
      driver.ask('top', idOf(given), countWithin(limit, 1, 100) ?? 10),
    'leaderboards.aroundMe': ([given, range]) =>
      driver.ask('aroundMe', idOf(given), countWithin(range, 0, 50) ?? 5),
    'leaderboards.submit': ([given, score]) => driver.ask('submit', idOf(given), scoreOf(score)),
  };
}
