import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

/** A Game that a remix descends from. Nobody can change it, and it outlives the original. */
@Entity('remix_credits')
export class RemixCredit {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** The earliest original is 0. */
  @PrimaryColumn('integer')
  position!: number;

  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Game, { onDelete: 'SET NULL' })
  originalId!: string | null;

  /** The name is not copied, because deleting an account must remove it. */
  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'SET NULL' })
  creatorId!: string | null;

  /** The original's, when it was remixed. */
  @Column('text')
  title!: string;
}
