import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { BlobReference } from '../../platform/blobs/blob-reference.decorator.js';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

/** A JPEG that anybody with its link can fetch for a short time. */
@Entity('screenshots')
export class Screenshot {
  @PrimaryColumn('text')
  secretHash!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  /** Null for a picture of HTML that is not stored. */
  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string | null;

  @BlobReference({ nullable: false })
  hash!: string;

  @Column('timestamptz')
  expiresAt!: Date;
}
