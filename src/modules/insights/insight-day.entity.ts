import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { Device } from '../../browser/observed-play.js';
import { Game } from '../games/game.entity.js';
import type { Tally } from './tally.js';

export const KEPT_DAYS = 90;

/** The plays that began on one UTC day, of one version, on one kind of device. */
@Entity('insight_days')
export class InsightDay {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Index()
  @PrimaryColumn('date')
  day!: string;

  /** No foreign key: its plays still happened after a version is deleted. */
  @PrimaryColumn('uuid')
  versionId!: string;

  @PrimaryColumn('text')
  device!: Device;

  @Column('jsonb')
  tally!: Tally;

  /** Those in the tally, so that a list of Games can look for new errors without reading it. */
  @Column('text', { array: true })
  errorSignatures!: string[];
}
