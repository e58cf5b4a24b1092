import { Column, Entity, ForeignKey, Index, PrimaryGeneratedColumn } from 'typeorm';
import { Account } from '../accounts/account.entity.js';
import { Game } from '../games/game.entity.js';

/** How a version went live: as a new Game, by a direct update or edit, or from storage. */
export const RELEASE_KINDS = ['create', 'update', 'edit', 'release', 'rollback'] as const;

export type ReleaseKind = (typeof RELEASE_KINDS)[number];

/**
 * Players see only `public` notes. `held` ones wait for an admin or were rejected, and `hidden` ones
 * were taken back. `private` ones were written under release 0.1, and never change state.
 */
export const NOTES_STATES = ['public', 'held', 'hidden', 'private'] as const;

export type NotesState = (typeof NOTES_STATES)[number];

/** How many releases' notes a play page shows. */
export const NOTES_SHOWN = 5;

/** One time that a version went live. */
@Entity('releases')
@Index(['gameId', 'id'])
@Index('releases_shown_idx', ['gameId', 'id'], {
  where: `notes_state = 'public' AND NOT is_withdrawn`,
})
export class Release {
  @PrimaryGeneratedColumn('identity', { type: 'bigint', generatedIdentity: 'ALWAYS' })
  id!: string;

  @Column('uuid')
  @ForeignKey(() => Game, { onDelete: 'CASCADE' })
  gameId!: string;

  /** Not a foreign key, because the entry stays when its version is deleted. */
  @Column('uuid')
  versionId!: string;

  @Column('uuid', { nullable: true })
  previousVersionId!: string | null;

  @Column('text')
  kind!: ReleaseKind;

  /** Null once the account is gone, as a sandbox's is after a claim. */
  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'SET NULL' })
  accountId!: string | null;

  /** The name of the token or app, copied so that it outlives them. Null for a person on the site. */
  @Column('text', { nullable: true })
  agentName!: string | null;

  @Column('text', { nullable: true })
  notes!: string | null;

  /** Also `private` while there are no notes, as a process of release 0.1 may yet add some. */
  @Column('text', { default: 'private' })
  notesState!: NotesState;

  /** A rollback has undone this release, so its notes describe nothing that players have. */
  @Column('boolean', { default: false })
  isWithdrawn!: boolean;

  @Column('timestamptz')
  releasedAt!: Date;
}
