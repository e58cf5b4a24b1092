import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A worker's word that it has Chromium. */
@Entity('playtest_workers')
export class PlaytestWorker {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('timestamptz')
  expiresAt!: Date;
}
