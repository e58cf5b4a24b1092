import type { Insights } from '../../../modules/insights/insights.service.js';
import type { ErrorStatus } from '../../../modules/insights/list-errors.js';
import { counted } from '../../../platform/text.js';
import { Time } from '../../parts/time.js';
import { shortId } from '../short-id.js';

const BADGES: Record<ErrorStatus, [look: string, text: string]> = {
  new: ['error', 'new in this release'],
  maybe_new: ['warning', 'perhaps new'],
  ongoing: ['warning', 'ongoing'],
  fixed: ['live', 'fixed'],
  maybe_fixed: ['hint', 'perhaps fixed'],
};

const STARTS = {
  uncaught_error: '',
  missing_file: 'Missing file: ',
  blocked_request: 'Blocked request: ',
  sdk_call_failed: '',
  rules_error: 'In the rules: ',
};

export function ErrorList({ errors, leftOut }: Insights) {
  return (
    <section class="stack tight">
      <h2>Errors</h2>
      {errors.length === 0 ? (
        <p class="muted">No player met one in these days.</p>
      ) : (
        <ul class="card rows">
          {errors.map(({ status, kind, message, file, line, source, versionId, ...seen }) => (
            <li>
              <div class="stack tight play-error">
                <span>
                  <span class={`badge ${BADGES[status][0]}`}>{BADGES[status][1]}</span>{' '}
                  <strong>
                    {STARTS[kind]}
                    <bdi>{message}</bdi>
                  </strong>
                </span>
                {source && <code>{source}</code>}
                <small>
                  Version {shortId({ id: versionId })}
                  {file && (
                    <>
                      , <bdi>{file}</bdi>
                    </>
                  )}
                  {line && `, line ${line}`}. It hit{' '}
                  {Object.entries(seen.devices)
                    .map(
                      ([device, [count, size]]) => `${count} of ${counted(size, `${device} play`)}`,
                    )
                    .join(' and ')}
                  , in {Object.keys(seen.browsers).join(', ')}. First seen{' '}
                  <Time at={new Date(seen.firstSeen)} />, last <Time at={new Date(seen.lastSeen)} />
                  .
                </small>
              </div>
            </li>
          ))}
        </ul>
      )}
      {leftOut.errors && <small>{counted(leftOut.errors, 'rarer error')} not shown.</small>}
    </section>
  );
}
