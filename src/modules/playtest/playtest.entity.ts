import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A call's input and outcome, for as long as the call waits. */
@Entity('playtests')
export class Playtest {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid')
  accountId!: string;

  @Column('boolean', { default: false })
  isStarted!: boolean;

  /** JSON, as is the outcome. Not `jsonb`, which refuses a NUL. */
  @Column('text')
  task!: string;

  @Column('bytea')
  html!: Buffer;

  @Column('text', { nullable: true })
  outcome!: string | null;

  @Column('timestamptz')
  expiresAt!: Date;
}
