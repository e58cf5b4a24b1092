import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import type { Board } from '../../browser/player-api.js';
import { Game } from '../games/game.entity.js';

/** Whoever changes a board's entries holds this row's lock. */
@Entity('leaderboards')
@Unique(['gameId', 'boardId'])
export class Leaderboard implements Board {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** The Creator's name for it, which the Game uses. */
  @Column('text')
  boardId!: string;

  @Column('text')
  name!: string;

  @Column('text')
  sort!: Board['sort'];

  @Column('text')
  period!: Board['period'];

  @Column('integer')
  position!: number;
}
