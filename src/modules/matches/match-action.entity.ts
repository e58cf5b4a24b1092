import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import type { Action } from '../rules/rules-protocol.js';
import { Match } from './match.entity.js';

/** With the match's seeds, its actions replay it exactly. */
@Entity('match_actions')
export class MatchAction {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Match, { onDelete: 'CASCADE' })
  matchId!: string;

  @PrimaryColumn('integer')
  step!: number;

  @Column('json')
  action!: Action;

  @Column('timestamptz')
  at!: Date;
}
