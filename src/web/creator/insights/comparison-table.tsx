import { MEASURE_NAMES } from '../../../modules/insights/measures.js';
import type { MeasureName, Share } from '../../../modules/insights/measures.js';
import { ShareText } from './bars.js';

const LABELS: Record<MeasureName, string> = {
  withError: 'Had an error',
  neverLoaded: 'Left while loading',
  slowLoad: 'Took 5 s to load',
  noInput: 'No input',
  overAMinute: 'Lasted a minute',
  lowFps: 'Under 30 fps',
  return1: 'Back next day',
  return7: 'Back after a week',
};

interface Props {
  title: string;
  columns: [heading: string, shareOf: (name: MeasureName) => Share][];
  changeOf?: (name: MeasureName) => 'better' | 'worse' | undefined;
}

export function ComparisonTable({ title, columns, changeOf }: Props) {
  return (
    <section class="card stack tight">
      <h2>{title}</h2>
      <table class="shares">
        <thead>
          <tr>
            <th scope="col">Plays</th>
            {columns.map(([heading]) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {MEASURE_NAMES.map((name) => {
            const change = changeOf?.(name);
            return (
              <tr>
                <th scope="row">
                  {LABELS[name]}{' '}
                  {change && (
                    <span class={`badge ${change === 'better' ? 'live' : 'error'}`}>{change}</span>
                  )}
                </th>
                {columns.map(([, shareOf]) => (
                  <td>
                    <ShareText share={shareOf(name)} />
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
