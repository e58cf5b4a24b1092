import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('accounts')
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

  @Column('timestamptz', { nullable: true })
  suspendedAt!: Date | null;

  @Column('timestamptz')
  createdAt!: Date;
}
