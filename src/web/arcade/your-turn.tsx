import type { AwaitedTurn } from '../../modules/matches/your-turn.service.js';
import { Cover } from '../parts/cover.js';
import { Time } from '../parts/time.js';

export type TurnCard = Omit<AwaitedTurn, 'game'> &
  AwaitedTurn['game'] & { coverUrl: string | null };

export function YourTurn({ turns }: { turns: TurnCard[] }) {
  if (turns.length === 0) return null;
  return (
    <section class="stack shelf">
      <h2>Your turn</h2>
      <ul class="cards">
        {turns.map((turn) => (
          <li>
            <a href={`/play/${turn.slug}?match=${turn.code}`}>
              <Cover game={turn} />
              <strong>
                <bdi>{turn.title}</bdi>
              </strong>
              <small>
                with <bdi>{turn.others.join(', ')}</bdi>
              </small>
              {turn.deadline && (
                <small class="deadline">
                  by <Time at={turn.deadline} />
                </small>
              )}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
