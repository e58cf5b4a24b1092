import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Game } from '../../games/game.entity.js';

/** Somebody who has played a Game. */
@Entity('game_players')
export class GamePlayer {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** An account's id, or a digest of a guest's browser id. */
  @PrimaryColumn('text')
  playerKey!: string;

  @Column('date')
  firstDay!: string;

  @Column('date')
  lastDay!: string;
}
