import type { MatchSnapshot } from '../match-protocol.js';
import type { HostLink } from './host-link.js';
import { fromJson, toJson } from './json.js';
import { Listeners } from './listeners.js';

const optionalJson = (value: unknown) => (value === undefined ? value : toJson(value, 'match'));

/** The Game's view of a match, and the function that feeds it each snapshot. */
function openMatch(host: HostLink, id: string) {
  let known = { revision: 0, ownMoves: 0 };
  const listeners = new Listeners<{ change: (match: MiraDock.Match) => void }>(
    'match.on',
    ['change'],
    () => [match],
  );
  const match = {
    on: (event, listener) => listeners.on(event, listener),
    async move(name, argument) {
      update(await host.call('match.move', id, name, optionalJson(argument), known.ownMoves));
    },
    async resign() {
      update(await host.call('match.resign', id));
    },
  } as MiraDock.Match;

  function update({ revision, ownMoves, versionId, view, ...shown }: MatchSnapshot): void {
    if (revision <= known.revision) return;
    known = { revision, ownMoves };
    Object.assign(match, shown, { view: fromJson(view) });
    listeners.emit('change', match);
  }
  return { match, update };
}

export function createMatches(host: HostLink): MiraDock.Matches {
  let current: ReturnType<typeof openMatch> | undefined;
  host.on('match', ({ match }) => {
    if (match.id === current?.match.id) current.update(match);
  });
  const open = (snapshot: MatchSnapshot) => {
    // A player who has resigned from a match that was waiting can join it again.
    if (snapshot.id !== current?.match.id || current.match.status === 'over')
      current = openMatch(host, snapshot.id);
    current.update(snapshot);
    return current.match;
  };
  const enter = (how: 'create' | 'quickMatch') => async (settings?: MiraDock.MatchSettings) => {
    const { players, options, practice } = settings ?? {};
    return open(await host.call(`matches.${how}`, players, optionalJson(options), practice));
  };
  return {
    create: enter('create'),
    join: (code) => host.call('matches.join', code).then(open),
    quickMatch: enter('quickMatch'),
    mine: () => host.call('matches.mine'),
    open: (id) => host.call('matches.open', id).then(open),
  };
}
