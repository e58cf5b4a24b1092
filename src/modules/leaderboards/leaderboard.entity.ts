import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import type { Board } from '../../browser/player-api.js';
import { Game } from '../games/game.entity.js';

/** Whoever changes a board's entries holds this row's lock. */
@Entity('leaderboards')
@Unique(['gameId', 'boardId'])
export class Leaderboard {
  @PrimaryColumn('uuid')
  id!: string;

  /** Null once the board is removed and waits to be deleted, when no query finds it. */
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** The Creator's name for it, which the Game uses. */
  @Column('text')
  boardId!: string;

  @Column('text')
  name!: string;

  /** The sort by which scores become keys. It stays when the Creator changes theirs, so no entry is rewritten. */
  @Column('text', { name: 'sort' })
  storedSort!: Board['sort'];

  /** Whether the Creator's sort is the opposite of `storedSort`. */
  @Column('boolean', { default: false })
  isReversed!: boolean;

  @Column('text')
  period!: Board['period'];

  @Column('integer')
  position!: number;

  /** The last UTC day on which a score from a browser went on it. */
  @Column('date', { nullable: true })
  browserScoreOn?: string | null;
}

/** The board as its Creator defined it. */
export function definitionOf({
  boardId,
  name,
  storedSort,
  isReversed,
  period,
}: Leaderboard): Board {
  return { boardId, name, sort: (storedSort === 'asc') === isReversed ? 'desc' : 'asc', period };
}
