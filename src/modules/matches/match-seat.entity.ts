import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Match } from './match.entity.js';

/** Who plays under one number. A seat that goes with its account counts as resigned. */
@Entity('match_seats')
@Index('match_seats_holder_idx', ['holder', 'gameId', 'joinedAt'])
@Index('match_seats_open_idx', ['holder', 'gameId'], { where: 'is_open' })
@Index('match_seats_daily_key', ['holder', 'gameId', 'dailyOn'], {
  unique: true,
  where: 'daily_on IS NOT NULL',
})
export class MatchSeat {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Match, { onDelete: 'CASCADE' })
  matchId!: string;

  @PrimaryColumn('integer')
  number!: number;

  @Column('uuid')
  gameId!: string;

  /** See `Holder`. */
  @Column('text')
  holder!: string;

  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string | null;

  /** A digest of a guest's address and the Game, while the seat is open. */
  @Index('match_seats_address_idx', { where: 'address IS NOT NULL' })
  @Column('text', { nullable: true })
  address!: string | null;

  /** False once its player has left, or the match is over. */
  @Column('boolean')
  isOpen!: boolean;

  /** Set on the one scored try of a day. */
  @Column('date', { nullable: true })
  dailyOn!: string | null;

  @Column('timestamptz')
  joinedAt!: Date;
}
