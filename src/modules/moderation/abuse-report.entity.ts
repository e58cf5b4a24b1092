import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Game } from '../games/game.entity.js';

export const ABUSE_CATEGORIES = {
  harm: 'Hate, harassment or threats',
  sexual: 'Sexual content',
  scam: 'A scam, or it asks for passwords',
  copy: "Somebody else's work",
  other: 'Something else',
};

/** A player's word to the admins about a Game. Who sent it is not stored. */
@Entity('abuse_reports')
export class AbuseReport {
  @PrimaryColumn('uuid')
  id!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('text')
  category!: keyof typeof ABUSE_CATEGORIES;

  @Column('text')
  description!: string;

  @Column('timestamptz')
  createdAt!: Date;

  @Column('timestamptz', { nullable: true })
  closedAt!: Date | null;
}
