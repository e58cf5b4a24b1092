import type { DayOfPlays } from '../../modules/plays/activity/play-stats.service.js';

const DAY_NAME = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  timeZone: 'UTC',
});

const nameOf = (entry: DayOfPlays | undefined) => entry && DAY_NAME.format(new Date(entry.day));

export function PlaysChart({ days }: { days: DayOfPlays[] }) {
  const most = Math.max(...days.map(({ plays }) => plays));
  const labels = days.map((day) => `${nameOf(day)}: ${day.plays}`);
  return (
    <section class="card stack tight">
      <div class="spread">
        <h2>Plays a day</h2>
        <small>
          {most > 0 ? `At most ${most.toLocaleString('en')}` : `None in ${days.length} days`}
        </small>
      </div>
      <svg
        class="chart"
        viewBox={`0 0 ${days.length * 10} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={labels.join(', ')}
      >
        {days.map(({ plays }, index) => {
          const height = 1 + (plays && (99 * plays) / most);
          return (
            <rect
              x={index * 10 + 1}
              y={100 - height}
              width="8"
              height={height}
              opacity={plays > 0 ? 1 : 0.3}
            >
              <title>{labels[index]}</title>
            </rect>
          );
        })}
      </svg>
      <div class="spread">
        <small>{nameOf(days[0])}</small>
        <small>{nameOf(days.at(-1))}</small>
      </div>
    </section>
  );
}
