import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';
import { Game } from '../../games/game.entity.js';

/** An account's latest real play of a Game, for "Continue playing" and the mark for a new release. */
@Entity('last_plays')
@Index(['accountId', 'playedAt'])
export class LastPlay {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  /** No foreign key: a play still happened after its version is deleted. */
  @Column('uuid')
  versionId!: string;

  /** Null once the player has removed the Game from the list. A liked Game's mark still needs the version. */
  @Column('timestamptz', { nullable: true })
  playedAt!: Date | null;
}
