import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';
import { Game } from '../../games/game.entity.js';

/** A trigger keeps each Game's total in `like_counts`, also when a deleted account takes its likes. */
@Entity('likes')
@Index(['accountId', 'likedAt', 'gameId'])
export class Like {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('timestamptz', { default: () => 'now()' })
  likedAt!: Date;

  /** The version that was liked. Null if that was not recorded. */
  @Column('uuid', { nullable: true })
  versionId!: string | null;
}
