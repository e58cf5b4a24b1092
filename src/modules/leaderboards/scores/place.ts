import { Column, ForeignKey, PrimaryColumn } from 'typeorm';
import { Leaderboard } from '../leaderboard.entity.js';

/** One period of one board. The period is part of each key, so a reset deletes nothing. */
export abstract class BoardPeriod {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Leaderboard, { onDelete: 'CASCADE' })
  leaderboardId!: string;

  @PrimaryColumn('text')
  periodKey!: string;
}

/** Where a score stands on its period: the lower `sortKey` is ahead, unless the board is reversed, and then the lower `turn`. */
export abstract class Place extends BoardPeriod {
  @Column('double precision')
  sortKey!: number;

  /** Counts up with each score, so that the earlier one wins a tie. */
  @Column('bigint')
  turn!: string;
}

/** A period, and which way its board is read. */
export type RankedPeriod = BoardPeriod & Pick<Leaderboard, 'isReversed'>;

/** The score that a sort key stands for. */
export function scoreOf({ storedSort }: Leaderboard, sortKey: number): number {
  return storedSort === 'asc' ? sortKey : -sortKey;
}
