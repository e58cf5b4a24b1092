import type { Insights } from '../../../modules/insights/insights.service.js';
import { bandLabels } from '../../../modules/insights/measures.js';
import { BANDS } from '../../../modules/insights/tally.js';
import type { Distribution } from '../../../modules/insights/tally.js';
import type { DayOfPlays } from '../../../modules/plays/activity/play-stats.service.js';
import { Bars, percentOf } from './bars.js';
import { ComparisonTable } from './comparison-table.js';
import { DayChart } from './day-chart.js';
import { ErrorList } from './error-list.js';

const duration = (seconds: number) => (seconds < 60 ? `${seconds} s` : `${seconds / 60} min`);

const DISTRIBUTIONS: [Distribution, title: string, name: (value: number) => string][] = [
  ['playSeconds', 'Length of play', duration],
  ['loadSeconds', 'Time to load', duration],
  ['fps', 'Frame rate', (fps) => `${fps} fps`],
];

function bandsOf(
  { distributions }: Insights,
  distribution: Distribution,
  name: (value: number) => string,
) {
  const ends = BANDS[distribution].map(name);
  return bandLabels(distribution).map((label, band): [string, number] => [
    band === 0
      ? `Under ${ends[0]}`
      : band === ends.length
        ? `${ends[band - 1]} or more`
        : `${ends[band - 1]} to ${ends[band]}`,
    distributions[distribution][label] ?? 0,
  ]);
}

interface Props {
  insights: Insights;
  plays: DayOfPlays[];
  releaseDays: string[];
}

export function InsightsSection({ insights, plays, releaseDays }: Props) {
  const { findings, totals, funnel, achievements, breakdowns, release } = insights;
  const { measures } = release;
  const playsChart = (
    <DayChart
      title="Plays a day"
      days={plays.map(({ day, plays: value }) => ({ day, value }))}
      releaseDays={releaseDays}
    />
  );
  const achievementBars = achievements[0] && (
    <Bars
      title="Achievements, among signed-in players ever"
      rows={achievements.map(({ name, retired, players: [count] }) => [
        retired ? `${name} (retired)` : name,
        count,
      ])}
      whole={achievements[0].players[1]}
    />
  );
  if (totals.plays === 0)
    return (
      <>
        {playsChart}
        {achievementBars}
      </>
    );
  const percentByDay = (name: 'withError' | 'overAMinute' | 'return1') =>
    plays.map(({ day }) => ({
      day,
      value: percentOf(breakdowns.day.find(({ key }) => key === day)?.[name] ?? [0, 0]),
    }));
  return (
    <>
      <section class="card stack tight">
        <h2>What stands out</h2>
        <ul class="stands-out">
          {findings.map((finding) => (
            <li>{finding}</li>
          ))}
        </ul>
      </section>
      <div class="panels">
        {playsChart}
        <DayChart
          title="Plays with an error"
          unit="%"
          days={percentByDay('withError')}
          releaseDays={releaseDays}
        />
        <DayChart
          title="Lasted a minute"
          unit="%"
          days={percentByDay('overAMinute')}
          releaseDays={releaseDays}
        />
        <DayChart
          title="Back next day"
          unit="%"
          days={percentByDay('return1')}
          releaseDays={releaseDays}
        />
      </div>
      <ErrorList {...insights} />
      <div class="panels">
        {measures && (
          <ComparisonTable
            title="The live release"
            columns={[
              ['Before', (name) => measures[name].before],
              ['Now', (name) => measures[name].now],
            ]}
            changeOf={(name) => measures[name].change}
          />
        )}
        <ComparisonTable
          title="Devices"
          columns={breakdowns.device.map((row) => [row.key, (name) => row[name]])}
        />
        {funnel.length > 0 && (
          <Bars
            title="Steps reached"
            rows={funnel.map((step) => [step.name, step.plays])}
            whole={totals.plays}
          />
        )}
        {achievementBars}
        {DISTRIBUTIONS.map(([distribution, title, name]) => {
          const rows = bandsOf(insights, distribution, name);
          return (
            <Bars
              title={title}
              rows={rows}
              whole={rows.reduce((sum, [, count]) => sum + count, 0)}
            />
          );
        })}
      </div>
      <p class="muted">
        {funnel.length === 0 && 'To see where players leave, have the Game track its steps. '}
        <a href="/docs/guides/insights">What each figure means</a>
      </p>
    </>
  );
}
