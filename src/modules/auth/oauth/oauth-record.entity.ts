import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Connection } from './connection.entity.js';

/** Whatever oidc-provider stores: clients, pending requests, grants, codes and tokens. */
@Entity('oauth_records')
export class OauthRecord {
  @PrimaryColumn('text')
  kind!: string;

  /** A code's or a token's id is the secret itself. */
  @PrimaryColumn('text')
  idHash!: string;

  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Connection, { onDelete: 'CASCADE' })
  connectionId!: string | null;

  /** JSON. Not `jsonb`, which refuses a NUL in a client's text. */
  @Column('text')
  payload!: string;

  @Column('timestamptz', { nullable: true })
  consumedAt!: Date | null;

  @Index()
  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;
}
