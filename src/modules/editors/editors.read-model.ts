import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { GAMES_READ_BY_EDITORS } from '../policy/rules.read-model.js';

export interface ListedEditor {
  username: string;
  displayName: string;
  status: 'invited' | 'editor';
}

export interface Invitation {
  gameId: string;
  title: string;
  owner: { username: string; displayName: string };
  expiresAt: Date;
}

const INVITATIONS_SHOWN = 50;

/** Lists editors and invitations with their names. An expired invitation counts nowhere. */
@Injectable()
export class EditorsReadModel {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  editorsOf(gameId: string): Promise<ListedEditor[]> {
    return this.database.query(
      `SELECT username, CASE WHEN suspended_at IS NULL THEN display_name ELSE username END AS "displayName",
         CASE WHEN expires_at IS NULL THEN 'editor' ELSE 'invited' END AS status
       FROM editors JOIN accounts ON id = account_id
       WHERE game_id = $1 AND (expires_at IS NULL OR expires_at > $2) ORDER BY username`,
      [gameId, this.clock.now()],
    );
  }

  /** The newest first. With `ownerId`, only those from that account. */
  invitationsTo(accountId: string, ownerId?: string): Promise<Invitation[]> {
    return this.database.query(
      `SELECT g.id AS "gameId", title, expires_at AS "expiresAt",
         json_build_object('username', username, 'displayName', display_name) AS owner
       FROM editors JOIN ${GAMES_READ_BY_EDITORS} g ON g.id = game_id JOIN accounts ON accounts.id = owner_id
       WHERE account_id = $1 AND expires_at > $2 AND ($3::uuid IS NULL OR owner_id = $3)
       ORDER BY expires_at DESC, g.id LIMIT ${INVITATIONS_SHOWN}`,
      [accountId, this.clock.now(), ownerId],
    );
  }
}
