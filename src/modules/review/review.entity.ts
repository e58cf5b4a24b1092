import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Game } from '../games/game.entity.js';

export type ReviewedChanges = Partial<Pick<Game, 'status' | 'title' | 'description'>>;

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
