import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { BlobReference } from '../../platform/blobs/blob-reference.decorator.js';
import { Game } from '../games/game.entity.js';
import type { RulesBlock } from '../rules/rules-block.js';

export type VersionState = 'live' | 'staged' | 'archived';

/** A Game's page and its files, which never change. */
@Entity('versions')
@Index('versions_current_key', ['gameId', 'state'], { unique: true, where: `state <> 'archived'` })
export class Version {
  @PrimaryColumn('uuid')
  id!: string;

  @Index()
  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  @Column('text')
  state!: VersionState;

  /** The sanitized page, as UTF-8. */
  @BlobReference({ nullable: false })
  pageHash!: string;

  /** Only a process of release 0.1 uses it, during an upgrade. */
  @Column('bytea', { select: false, nullable: true })
  html?: Buffer | null;

  /** The size of the page. */
  @Column('integer')
  byteSize!: number;

  @Column('text', { default: 'index.html' })
  pagePath!: string;

  /** Names its other files in `game_files`. Null if it has none. */
  @Column('text', { nullable: true })
  fileSet!: string | null;

  @Column('integer', { default: 0 })
  fileCount!: number;

  @Column('integer', { default: 0 })
  fileBytes!: number;

  /** See `GameBuild`. */
  @Column('boolean', { default: false })
  isUpload!: boolean;

  /** Its players' saves are from before there was IndexedDB. With it, the page would look there instead. */
  @Column('boolean', { default: false })
  hidesIndexedDb!: boolean;

  /** Where the page's rules are, and what they declare. Null if it has none. */
  @Column('jsonb', { nullable: true })
  rules!: RulesBlock | null;

  @Column('integer')
  sdkVersion!: number;

  /** True if it was staged from the archive. Discarding it then archives it again. */
  @Column('boolean', { default: false })
  isRestored!: boolean;

  /** Numbers a Game's versions in the order that they first went live. A trigger sets it. Null if never live. */
  @Column('integer', { nullable: true })
  liveOrder!: number | null;

  @Column('timestamptz')
  createdAt!: Date;
}
