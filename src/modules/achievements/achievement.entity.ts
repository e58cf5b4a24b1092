import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import { Game } from '../games/game.entity.js';

@Entity('achievements')
@Unique(['gameId', 'key'])
export class Achievement {
  @PrimaryColumn('uuid')
  id!: string;

  /** Null once it is erased and waits to be deleted, when no query finds it. */
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('text')
  key!: string;

  @Column('text')
  name!: string;

  @Column('text', { nullable: true })
  description!: string | null;

  @Column('boolean')
  secret!: boolean;

  @Column('boolean')
  rulesOnly!: boolean;

  /** Null once it is retired: those who have it keep it, and nobody else sees it or can get it. */
  @Column('integer', { nullable: true })
  position!: number | null;

  /** The unlocks that are marked as counted. Only a scheduled job changes it. */
  @Column('integer', { default: 0 })
  holders!: number;
}
