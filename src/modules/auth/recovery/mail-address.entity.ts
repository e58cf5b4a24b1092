import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';

/** Stored only once it is confirmed, and used only to reset a password. */
@Entity('mail_addresses')
export class MailAddress {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('text')
  address!: string;
}
