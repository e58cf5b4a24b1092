import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Game } from '../games/game.entity.js';
import type { GameMetadata } from '../games/game.entity.js';

/** Exists while a Game has anything staged. Staged HTML, if there is any, is a `Version`. */
@Entity('staged_changes')
export class StagedChange {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** Only the fields that the change sets. */
  @Column('jsonb')
  metadata!: Partial<GameMetadata>;

  @Column('timestamptz')
  updatedAt!: Date;
}
