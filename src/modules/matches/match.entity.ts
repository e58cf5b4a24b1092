import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { MatchSummary } from '../../browser/match-protocol.js';
import { Game } from '../games/game.entity.js';
import type { Position } from '../rules/referee.js';
import type { Fault, Terms } from '../rules/rules-protocol.js';
import type { MatchState } from './match-state.js';

/** All of a match, so that any process can serve its next move. */
@Entity('matches')
@Index('matches_version_idx', ['gameId', 'versionId', 'status'])
@Index('matches_finished_idx', ['gameId', 'finishedAt'], { where: 'finished_at IS NOT NULL' })
export class Match {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** No foreign key, so that deleting a version does no work that grows with its players. */
  @Column('uuid')
  versionId!: string;

  @Column('text', { unique: true })
  code!: string;

  @Column('boolean')
  isPreview!: boolean;

  @Column('boolean')
  isDaily!: boolean;

  /** Names the quick matches that it can take players from, while it has a free seat. */
  @Index('matches_pool_key', { unique: true, where: 'pool IS NOT NULL' })
  @Column('text', { nullable: true })
  pool!: string | null;

  /** A write names the revision that it has read, and does nothing if there is a later one. */
  @Column('integer')
  revision!: number;

  @Column('json')
  terms!: Terms;

  /** The position's state and views, apart from the rest so that a listing need not read them. */
  @Column('json')
  secrets!: Pick<Position, 'state' | 'views'>;

  @Column('jsonb')
  standing!: Omit<Position, 'state' | 'views'>;

  @Column('text')
  status!: MatchSummary['status'];

  @Column('json')
  lastMoves!: MatchState['lastMoves'];

  /** Those that a scheduled job met. They wait for a play to count under. */
  @Column('jsonb', { nullable: true })
  unreportedFaults!: Fault[] | null;

  @Index('matches_deadline_idx', { where: 'deadline IS NOT NULL' })
  @Column('timestamptz', { nullable: true })
  deadline!: Date | null;

  @Column('timestamptz')
  movedAt!: Date;

  @Column('timestamptz', { nullable: true })
  finishedAt!: Date | null;

  @Index()
  @Column('timestamptz')
  expiresAt!: Date;
}
