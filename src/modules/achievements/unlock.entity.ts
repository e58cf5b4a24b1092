import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Achievement } from './achievement.entity.js';

@Entity('unlocks')
@Index('unlocks_account_idx', ['accountId', 'unlockedAt'])
@Index('unlocks_uncounted_idx', ['achievementId'], { where: 'NOT is_counted' })
export class Unlock {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Achievement, { onDelete: 'CASCADE' })
  achievementId!: string;

  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('timestamptz')
  unlockedAt!: Date;

  /** Whether its achievement's `holders` includes it. */
  @Column('boolean', { default: false })
  isCounted!: boolean;
}
