import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { SECOND } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';

const PATIENCE = 2 * SECOND;

/** Whether this process should be given work. */
@Injectable()
export class Readiness {
  private isStopping = false;
  /** Shared, so that a flood of probes costs one connection. */
  private probe: Promise<boolean> | undefined;

  constructor(private readonly database: Database) {}

  withdraw(): void {
    this.isStopping = true;
  }

  async check(): Promise<{ httpStatus: number; status: string }> {
    if (this.isStopping) return { httpStatus: 503, status: 'stopping' };
    this.probe ??= this.database
      .query('SELECT')
      .then(Boolean, () => false)
      .finally(() => (this.probe = undefined));
    const answers = await Promise.race([this.probe, sleep(PATIENCE, false, { ref: false })]);
    return answers ? { httpStatus: 200, status: 'ok' } : { httpStatus: 503, status: 'no database' };
  }
}
