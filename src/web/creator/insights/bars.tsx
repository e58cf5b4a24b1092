import type { Share } from '../../../modules/insights/measures.js';

export const percentOf = ([count, size]: Share) =>
  size > 0 ? Math.round((100 * count) / size) : undefined;

/** A share, with the numbers behind it. */
export function ShareText({ share }: { share: Share }) {
  const [count, size] = share;
  if (size === 0) return <span class="muted">No data</span>;
  return (
    <>
      {percentOf(share)}%
      <small>
        {count.toLocaleString('en')} of {size.toLocaleString('en')}
      </small>
    </>
  );
}

interface Props {
  title: string;
  rows: [label: string, plays: number][];
  /** The plays that a full bar stands for. */
  whole: number;
}

export function Bars({ title, rows, whole }: Props) {
  return (
    <section class="card stack tight">
      <h2>{title}</h2>
      <ol class="bars">
        {rows.map(([label, plays]) => (
          <li>
            <bdi>{label}</bdi>
            <span class="muted">
              {plays.toLocaleString('en')} · {percentOf([plays, whole]) ?? 0}%
            </span>
            <progress value={plays} max={whole || 1} aria-hidden="true" />
          </li>
        ))}
      </ol>
    </section>
  );
}
