import type { RulesPlace } from '../../rules/rules-block.js';
import { Findings } from './findings.js';
import type { ValidationReport } from './report.js';
import type { ValidationRules } from './rules.js';
import type { Siblings } from './siblings.js';

/** What a validation thread is sent. */
export interface ValidationTask {
  html: string | Uint8Array;
  siblings: Siblings;
  rules: ValidationRules;
  timeoutMs: number;
}

export interface ValidationOutcome {
  report: ValidationReport;
  sanitized: Uint8Array;
  rulesPlace?: RulesPlace;
}

export function gaveUp(code: 'time_limit' | 'memory_limit', limit: string): ValidationOutcome {
  const message = `Checking the Game took more than ${limit}. Make its markup and scripts smaller or simpler.`;
  return { report: new Findings().add(code, message).report(), sanitized: new Uint8Array() };
}
