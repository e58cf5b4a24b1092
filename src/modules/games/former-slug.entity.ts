import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Game } from './game.entity.js';

/** Keeps a renamed Game's old play URL working until another Game takes the slug. */
@Entity('former_slugs')
export class FormerSlug {
  @PrimaryColumn('text')
  slug!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;
}
