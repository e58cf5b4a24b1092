import { Check, Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { LockOrder } from '../../platform/database/transaction.js';
import { Account } from '../accounts/account.entity.js';

export const ORIENTATIONS = ['any', 'landscape', 'portrait'] as const;
export const CREATOR_STATUSES = ['draft', 'published', 'unlisted'] as const;
export const GAME_STATUSES = [...CREATOR_STATUSES, 'suspended'] as const;
export const ACCESS_MODES = ['everyone', 'members'] as const;

export type GameStatus = (typeof GAME_STATUSES)[number];
export type AccessMode = (typeof ACCESS_MODES)[number];

/** The fields that a Creator uses to describe a Game. Changes to them can be staged. */
export interface GameMetadata {
  title: string;
  description: string | null;
  genreTags: string[];
  coverImageUrl: string | null;
  orientation: (typeof ORIENTATIONS)[number];
  minPlayers: number;
  maxPlayers: number;
}

// The catalogue's partial indexes are defined in their migration, so TypeORM must leave them alone.
const UNMANAGED = { synchronize: false } as const;

@Entity('games')
@Index('games_near_idx', UNMANAGED)
@LockOrder(2)
@Index('games_new_idx', UNMANAGED)
@Index('games_popular_idx', UNMANAGED)
@Index('games_phone_new_idx', UNMANAGED)
@Index('games_phone_popular_idx', UNMANAGED)
@Index('games_search_idx', UNMANAGED)
@Index('games_played_idx', UNMANAGED)
@Check('games_players_check', 'min_players <= max_players')
export class Game implements GameMetadata {
  @PrimaryColumn('uuid')
  id!: string;

  /** Null once the Game waits to be deleted, when no service returns it. */
  @Index()
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Account, { onDelete: 'CASCADE' })
  ownerId!: string;

  /** The id of the token or OAuth connection that created the Game. Null if it was made on a page. */
  @Column('uuid', { nullable: true })
  createdWith!: string | null;

  @Column('text', { unique: true })
  slug!: string;

  @Column('text')
  title!: string;

  @Column('text', { nullable: true })
  description!: string | null;

  @Column('text', { array: true })
  genreTags!: string[];

  @Column('text', { nullable: true })
  coverImageUrl!: string | null;

  @Column('text')
  orientation!: GameMetadata['orientation'];

  @Column('integer')
  minPlayers!: number;

  @Column('integer')
  maxPlayers!: number;

  @Column('text')
  status!: GameStatus;

  @Column('text')
  accessMode!: AccessMode;

  @Column('boolean', { default: true })
  allowsEmbeds!: boolean;

  @Column('boolean', { default: false })
  allowsRemixes!: boolean;

  @Column('timestamptz')
  createdAt!: Date;

  @Column('timestamptz')
  updatedAt!: Date;

  /** When it first stopped being a draft. */
  @Column('timestamptz', { nullable: true })
  publishedAt!: Date | null;

  /** Set while the Game is suspended. Holds the reason, and the status to restore. */
  @Column('jsonb', { nullable: true })
  suspension!: { reason: string; status: GameStatus } | null;

  @Column('tsvector', { select: false })
  searchWords?: string;

  /** The number of players in the last seven days. A scheduled job updates it. */
  @Column('integer', { default: 0, select: false })
  popularity?: number;

  /** The live version, once its phone check has run. */
  @Column('uuid', { nullable: true, select: false })
  phoneCheckedVersionId?: string | null;

  /** Why that version does not fit a phone. It is kept here so that listings can sort by an index. */
  @Column('text', { nullable: true })
  phoneProblem?: string | null;
}
