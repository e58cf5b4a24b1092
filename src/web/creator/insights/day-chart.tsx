const DAY_NAME = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  timeZone: 'UTC',
});

const nameOf = (day: string | undefined) => day && DAY_NAME.format(new Date(day));

interface Props {
  title: string;
  /** The oldest first. A day with no value had nothing to measure. */
  days: { day: string; value: number | undefined }[];
  unit?: string;
  releaseDays: string[];
}

/** A bar for each day, with a mark on each day of a release. */
export function DayChart({ title, days, unit = '', releaseDays }: Props) {
  const most = Math.max(...days.map(({ value = 0 }) => value));
  const labels = days.map(
    ({ day, value }) =>
      `${nameOf(day)}: ${value === undefined ? 'no plays' : `${value}${unit}`}${releaseDays.includes(day) ? ', release' : ''}`,
  );
  return (
    <section class="card stack tight">
      <div class="spread">
        <h2>{title}</h2>
        <small>
          {most > 0 ? `At most ${most.toLocaleString('en')}${unit}` : `None in ${days.length} days`}
        </small>
      </div>
      <svg
        class="chart"
        viewBox={`0 0 ${days.length * 10} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={labels.join('; ')}
      >
        {days.map(({ day, value = 0 }, index) => {
          const height = 1 + (value && (93 * value) / most);
          return (
            <g>
              <title>{labels[index]}</title>
              <rect
                x={index * 10 + 1}
                y={100 - height}
                width="8"
                height={height}
                opacity={value > 0 ? 1 : 0.3}
              />
              {releaseDays.includes(day) && (
                <line x1={index * 10 + 5} x2={index * 10 + 5} y1="0" y2="100" />
              )}
            </g>
          );
        })}
      </svg>
      <div class="spread">
        <small>{nameOf(days[0]?.day)}</small>
        {releaseDays.length > 0 && <small class="release-key">Release</small>}
        <small>{nameOf(days.at(-1)?.day)}</small>
      </div>
    </section>
  );
}
