import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { violates } from '../../platform/database/violates.js';
import { AppError } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';
import { Account } from './account.entity.js';
import { parseUsername, tidyUsername, USERNAME_RULE } from './username.js';

@Injectable()
export class AccountsService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async create(typedUsername: string, isAdmin: boolean): Promise<Account> {
    const username = parseUsername(typedUsername);
    if (!username) throw new AppError('validation_error', USERNAME_RULE);
    const account: Account = {
      id: randomUUID(),
      username,
      displayName: tidyUsername(typedUsername),
      isAdmin,
      isSandbox: false,
      suspendedAt: null,
      createdAt: this.clock.now(),
    };
    try {
      await this.accounts.insert(account);
    } catch (error) {
      if (!violates(error, 'accounts_username_key')) throw error;
      throw new AppError('validation_error', `The username ${username} is taken. Choose another.`);
    }
    return account;
  }

  async createSandbox(): Promise<string> {
    const id = randomUUID();
    const names = { username: `sandbox:${id}`, displayName: 'An anonymous agent' };
    await this.accounts.insert({
      id,
      ...names,
      isAdmin: false,
      isSandbox: true,
      createdAt: this.clock.now(),
    });
    return id;
  }

  async delete(id: string): Promise<void> {
    await this.accounts.delete(id);
  }

  findById(id: string): Promise<Account | null> {
    return this.accounts.findOneBy({ id });
  }

  async displayNames(ids: string[]): Promise<Map<string, string>> {
    const accounts = await this.accounts.findBy({ id: In(ids) });
    return new Map(accounts.map(({ id, displayName }) => [id, displayName]));
  }

  async findByUsername(typed: string): Promise<Account | null> {
    const username = parseUsername(typed);
    return username ? this.accounts.findOneBy({ username }) : null;
  }

  async requireByUsername(typed: string): Promise<Account> {
    const account = await this.findByUsername(typed);
    if (account) return account;
    throw new AppError(
      'not_found',
      `No account has the username ${quote(typed)}. Check its spelling.`,
    );
  }

  anyExist(): Promise<boolean> {
    return this.accounts.exists();
  }

  async setSuspended(id: string, suspended: boolean): Promise<void> {
    await this.accounts.update(id, { suspendedAt: suspended ? this.clock.now() : null });
  }

  /** Makes the account's other quota checks wait for this transaction. Take it before a Game's lock. */
  lock(id: string): Promise<Account | null> {
    return this.accounts.findOne({ where: { id }, lock: { mode: 'for_no_key_update' } });
  }

  private get accounts() {
    return this.database.repository(Account);
  }
}
