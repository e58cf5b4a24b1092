import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { LockOrder } from '../../platform/database/transaction.js';

@Entity('accounts')
@Index('accounts_name_idx', { synchronize: false })
@LockOrder(1)
export class Account {
  @PrimaryColumn('uuid')
  id!: string;

  /** Always lower case. */
  @Column('text', { unique: true })
  username!: string;

  @Column('text')
  displayName!: string;

  @Column('boolean')
  isAdmin!: boolean;

  /**
   * True for the account that holds an anonymous agent's drafts. Nobody can sign in to it, or find
   * it by name.
   */
  @Column('boolean', { default: false })
  isSandbox!: boolean;

  @Column('timestamptz', { nullable: true })
  suspendedAt!: Date | null;

  @Column('timestamptz')
  createdAt!: Date;
}
