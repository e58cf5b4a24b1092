import { Column, Entity, ForeignKey, Index, PrimaryGeneratedColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';

/** One use of the write budget. It outlives its version, so deleting a Game refunds nothing. */
@Entity('html_writes')
@Index(['accountId', 'writtenAt'])
export class HtmlWrite {
  @PrimaryGeneratedColumn('identity', { type: 'bigint', generatedIdentity: 'ALWAYS' })
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('timestamptz')
  writtenAt!: Date;
}
