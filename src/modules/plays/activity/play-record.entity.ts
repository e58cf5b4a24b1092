import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { Device, ObservedPlay, PlayError } from '../../../browser/observed-play.js';
import { Game } from '../../games/game.entity.js';

/** The day, version and device of a player's first play, and how many days ago that was. */
export interface Cohort {
  day: string;
  versionId: string;
  device: Device;
  age: 0 | 1 | 7;
}

/** One visit to a play page. It does not say whose. */
@Entity('plays')
@Index('plays_uncounted_idx', ['gameId'], { where: 'NOT is_counted' })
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

  /** Null for a page of release 0.1, whose play is left out of the insights. */
  @Column('text', { nullable: true })
  device!: Device | null;

  @Column('text', { nullable: true })
  browser!: string | null;

  /** Set on a player's first play ever, and on their first one 1 and 7 days later. */
  @Column('jsonb', { nullable: true })
  cohort!: Cohort | null;

  /** What the page last sent. It is cleared once it has been counted. */
  @Column('jsonb', { nullable: true })
  observed!: ObservedPlay | null;

  @Column('integer', { default: 0 })
  observedSequence!: number;

  /** Faults in the Game's rules, which the page must not see. They are cleared in the same way. */
  @Column('jsonb', { nullable: true })
  serverErrors!: PlayError[] | null;

  /** The counter's own note of what it has counted, so that nothing counts twice. */
  @Column('jsonb', { nullable: true })
  counted!: object | null;

  @Column('boolean', { default: true })
  isCounted!: boolean;
}
