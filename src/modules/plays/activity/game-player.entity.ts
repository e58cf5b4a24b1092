import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';
import { Game } from '../../games/game.entity.js';

/** Somebody who has played a Game. */
@Entity('game_players')
@Index('game_players_account_idx', ['accountId'], { where: 'account_id IS NOT NULL' })
@Index('game_players_guests_idx', ['lastDay'], { where: 'account_id IS NULL' })
export class GamePlayer {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** An account's id, or a digest of a guest's browser id. */
  @PrimaryColumn('text')
  playerKey!: string;

  @Column('date')
  firstDay!: string;

  /** Where and how they first played. Null if that was not recorded. */
  @Column('uuid', { nullable: true })
  firstVersionId!: string | null;

  @Column('text', { nullable: true })
  firstDevice!: string | null;

  @Column('date')
  lastDay!: string;

  /** What `lastDay` was before, so that the statement which moves it can return both. */
  @Column('date', { nullable: true })
  previousDay!: string | null;

  /** A trigger sets it from `playerKey`. Null for a guest. */
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string | null;
}
