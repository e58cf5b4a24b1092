import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { Place } from './place.js';

/** A best score that is on no real board: a guest's until they sign in, or one from a preview. */
@Entity('held_scores')
export class HeldScore extends Place {
  /** A guest's play id, or the player id in a preview. */
  @Index()
  @PrimaryColumn('text')
  holder!: string;

  @Index()
  @Column('timestamptz')
  expiresAt!: Date;
}
