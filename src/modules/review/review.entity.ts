import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Game } from '../games/game.entity.js';

export interface HeldNotes {
  releaseId: string;
  versionId: string;
  text: string;
}

export type ReviewedChanges = Partial<Pick<Game, 'status' | 'title' | 'description'>> & {
  /** Release notes, newest first. They belong to the release log, and are no field of the Game. */
  notes?: HeldNotes[];
};

/** A Game's change that waits for an admin, or that one turned down. Approval deletes it. */
@Entity('reviews')
export class Review {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('text')
  status!: 'pending' | 'rejected';

  @Column('jsonb')
  pendingChanges!: ReviewedChanges;

  @Column('text', { nullable: true })
  reason!: string | null;

  @Column('timestamptz')
  requestedAt!: Date;
}
