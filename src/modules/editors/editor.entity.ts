import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

/** Somebody who edits another's Game, or is invited to. */
@Entity('editors')
export class Editor {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Index()
  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  /** When the invitation ends. Null once it is accepted. */
  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;
}
