import { Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';
import { Game } from '../../games/game.entity.js';

/** A trigger keeps each Game's total in `like_counts`, also when a deleted account takes its likes. */
@Entity('likes')
export class Like {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Index()
  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;
}
