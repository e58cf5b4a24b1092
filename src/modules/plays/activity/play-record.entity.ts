import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Game } from '../../games/game.entity.js';

@Entity('plays')
export class PlayRecord {
  @PrimaryColumn('uuid')
  id!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** No foreign key: a play still happened after its version is deleted. */
  @Column('uuid')
  versionId!: string;

  @Column('boolean')
  byGuest!: boolean;

  @Index()
  @Column('timestamptz')
  startedAt!: Date;

  @Column('integer')
  seconds!: number;
}
