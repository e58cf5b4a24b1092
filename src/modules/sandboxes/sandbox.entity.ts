import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

/** An agent's place to work before it has a person. The row outlives the claim, to tell the agent of it. */
@Entity('sandboxes')
export class Sandbox {
  /** Also the id of the account that holds its Games until then. */
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text', { unique: true })
  claimTokenHash!: string;

  @Column('text', { nullable: true, unique: true })
  codeHash!: string | null;

  @Column('timestamptz', { nullable: true })
  codeExpiresAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  claimedAt!: Date | null;

  @Index()
  @Column('timestamptz')
  expiresAt!: Date;
}
