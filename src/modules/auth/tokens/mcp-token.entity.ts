import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';

export const TOKEN_KINDS = ['write', 'read'] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

@Entity('mcp_tokens')
export class McpToken {
  @PrimaryColumn('uuid')
  id!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  accountId!: string;

  @Column('text')
  name!: string;

  @Column('text')
  kind!: TokenKind;

  @Column('text', { unique: true })
  secretHash!: string;

  /** The token's last four characters, so that a person can tell which one a client holds. */
  @Column('text')
  ending!: string;

  @Column('timestamptz')
  createdAt!: Date;

  @Column('timestamptz', { nullable: true })
  lastUsedAt!: Date | null;

  /** Set only while it belongs to an unclaimed sandbox. */
  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;

  /** Whether it reaches only the Games that it created. */
  @Column('boolean', { default: false })
  isConfined!: boolean;
}
