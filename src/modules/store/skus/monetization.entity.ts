import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Game } from '../../games/game.entity.js';

/** A Game with no row has both off. */
@Entity('monetizations')
export class Monetization {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('boolean')
  donations!: boolean;

  @Column('boolean')
  shop!: boolean;
}
