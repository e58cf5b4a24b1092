import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { AppError } from '../../../platform/errors.js';
import { characterCount } from '../../../platform/text.js';
import type { Account } from '../../accounts/account.entity.js';
import { AccountsService } from '../../accounts/accounts.service.js';
import { parseUsername } from '../../accounts/username.js';
import { Password } from './password.entity.js';

export const PASSWORD_LENGTH = { min: 8, max: 256 };

/** Names that would let a stranger pass for the site. The operator can still create them. */
const RESERVED = ['admin', 'administrator', 'miradock', 'moderator', 'root', 'support', 'system'];

export const generatePassword = () => randomBytes(15).toString('base64url');

// The same password arrives in different Unicode forms from different keyboards.
const canonical = (password: string) => password.normalize('NFKC');

@Injectable()
export class PasswordsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly accounts: AccountsService,
  ) {}

  assertSignUpIsOpen(): void {
    if (this.settings.SIGNUP) return;
    throw new AppError(
      'forbidden',
      'Sign-up is closed on this server. Ask its operator for an account.',
    );
  }

  async signUp(username: string, password: string): Promise<Account> {
    this.assertSignUpIsOpen();
    if (RESERVED.includes(parseUsername(username) ?? '')) {
      throw new AppError('validation_error', 'That username is reserved. Choose another.');
    }
    return this.createAccount(username, password, false);
  }

  async createAccount(username: string, password: string, isAdmin: boolean): Promise<Account> {
    const { min, max } = PASSWORD_LENGTH;
    const length = characterCount(password);
    if (length < min || length > max) {
      throw new AppError('validation_error', `Choose a password of ${min} to ${max} characters.`);
    }
    const hashed = await hash(canonical(password));
    return this.database.transaction(async () => {
      const account = await this.accounts.create(username, isAdmin);
      await this.database.repository(Password).insert({ accountId: account.id, hash: hashed });
      return account;
    });
  }

  // Usernames are public, so there is no need to hide by timing which ones exist.
  async check(username: string, password: string): Promise<Account> {
    const account = await this.accounts.findByUsername(username);
    const stored =
      account && (await this.database.repository(Password).findOneBy({ accountId: account.id }));
    if (!stored || !(await verify(stored.hash, canonical(password)))) {
      throw new AppError(
        'validation_error',
        'That username and password do not match. Check both.',
      );
    }
    if (account.suspendedAt) {
      throw new AppError('forbidden', "This account is suspended. Contact the server's operator.");
    }
    return account;
  }
}
