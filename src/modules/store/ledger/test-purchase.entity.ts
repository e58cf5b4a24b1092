import { Column, Entity, ForeignKey, Index, PrimaryColumn, Unique } from 'typeorm';
import { Game } from '../../games/game.entity.js';
import { Sku } from '../skus/sku.entity.js';

/** Made in a preview, with no money. A table of its own keeps it out of every real figure. */
@Entity('test_purchases')
@Unique(['skuId', 'buyerId', 'spendKey'])
@Index(['gameId', 'buyerId'])
export class TestPurchase {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('uuid')
  @ForeignKey(() => Sku, { onDelete: 'CASCADE' })
  skuId!: string;

  /** A player id. */
  @Column('text')
  buyerId!: string;

  @Column('text', { nullable: true })
  spendKey!: string | null;

  @Column('timestamptz')
  paidAt!: Date;
}
