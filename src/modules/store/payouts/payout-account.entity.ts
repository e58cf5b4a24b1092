import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';

/** A Creator's connected Stripe account, as it was when last read. */
@Entity('payout_accounts')
export class PayoutAccount {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('text', { unique: true })
  stripeAccountId!: string;

  @Column('text')
  state!: 'onboarding' | 'active' | 'restricted' | 'disconnected';

  @Column('bigint')
  reading!: number;

  /** When a worker last asked Stripe about it, in case a webhook was lost. */
  @Column('timestamptz')
  checkedAt!: Date;
}
