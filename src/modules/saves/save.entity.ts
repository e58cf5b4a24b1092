import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

/** All that one player has saved in one Game. */
@Entity('saves')
export class Save {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Index()
  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  /** `SavedEntry[]` as JSON. Not `jsonb`: compressed saves hold NULs and lone surrogates. */
  @Column('text')
  entries!: string;
}
