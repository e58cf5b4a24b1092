import { hashSecret } from '../../platform/secrets.js';

const PALETTES = [
  ['#2b1b6b', '#ffd166'],
  ['#0b4f6c', '#7ff0d3'],
  ['#6b1839', '#ffb3a7'],
  ['#14452f', '#c6f56f'],
  ['#1d2a6b', '#8fd3ff'],
  ['#5a1a6b', '#ff9de2'],
  ['#7a2e0e', '#ffd98a'],
  ['#20243a', '#ff7b72'],
] as const;

const square = (x: number, y: number, side: number) => `M${x} ${y}h${side}v${side}h-${side}z`;

/** A mirrored sprite among stars, drawn from the Game's id. */
function Placeholder({ id }: { id: string }) {
  const bytes = Buffer.from(hashSecret(id), 'hex');
  const [night, glow] = PALETTES[bytes.readUInt8(0) % PALETTES.length] ?? PALETTES[0];
  const sprite = [...bytes.subarray(1, 7)].flatMap((bits, row) =>
    [-3, -2, -1, 0, 1, 2, 3]
      // The third row is always a band with two eyes, so that any sprite is a creature.
      .filter(
        (column) =>
          ((row === 2 ? 0b1101 : bits | (row === 1 || row === 3 ? 0b0111 : 0)) >>
            Math.abs(column)) &
          1,
      )
      .map((column) => square(76 + column * 8, 21 + row * 8, 8)),
  );
  const stars = [...bytes.subarray(8, 24)].map((byte, index) =>
    square(index * 10 + (byte % 8), byte % 88, 1.5),
  );
  return (
    <svg viewBox="0 0 160 90" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <rect width="160" height="90" fill={night} />
      <path d={stars.join('')} fill={glow} opacity="0.4" />
      <path d={sprite.join('')} fill={glow} />
    </svg>
  );
}

export function Cover({
  game: { id, coverUrl },
}: {
  game: { id: string; coverUrl: string | null };
}) {
  return (
    <span class="art">
      {coverUrl ? (
        <img src={coverUrl} alt="" width="640" height="360" loading="lazy" />
      ) : (
        <Placeholder id={id} />
      )}
    </span>
  );
}
