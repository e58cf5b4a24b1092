import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { NewReport, OwnReport, ReportCategory } from '../../browser/player-api.js';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

export const REPORT_CATEGORIES = [
  'bug',
  'performance',
  'content',
  'feedback',
  'other',
] as const satisfies ReportCategory[];
export const REVIEWED_STATUSES = ['acknowledged', 'resolved', 'dismissed'] as const;
export const REPORT_STATUSES = ['open', ...REVIEWED_STATUSES] as const;

export type ReportStatus = OwnReport['status'];

export interface TechnicalDetails extends Pick<NewReport, 'viewport' | 'errors'> {
  browser: string;
}

@Entity('reports')
@Index(['gameId', 'createdAt'])
@Index('reports_answered_idx', ['reporterId'], { where: 'has_new_answer' })
export class Report {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** No foreign key: a report outlives the version that it is about. */
  @Column('uuid')
  versionId!: string;

  /** Only so that the reporter can follow it. The Creator must never see it. */
  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'SET NULL' })
  reporterId!: string | null;

  @Column('boolean')
  byGuest!: boolean;

  @Column('text')
  category!: ReportCategory;

  @Column('text')
  description!: string;

  @Column('jsonb')
  technicalDetails!: TechnicalDetails;

  @Column('text')
  status!: ReportStatus;

  @Column('text', { nullable: true })
  creatorNote!: string | null;

  /** The status or the note has changed since the reporter last saw the report among their own. */
  @Column('boolean', { default: false })
  hasNewAnswer!: boolean;

  @Column('timestamptz')
  createdAt!: Date;
}
