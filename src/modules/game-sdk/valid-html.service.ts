import { Injectable } from '@nestjs/common';
import type { GameBuild } from './files/game-build.js';
import { GameSdkErrors } from './game-sdk.errors.js';
import { GameValidator } from './validation/game-validator.js';
import type { ValidatedGame } from './validation/game-validator.js';
import type { ValidationReport } from './validation/report.js';

/** What a caller knows of the Game, and its build does not show. */
export interface KnownOfGame {
  hasCover?: boolean;
}

function withoutNeedlessHints(report: ValidationReport, { hasCover }: KnownOfGame) {
  if (!hasCover) return report;
  return { ...report, info: report.info.filter(({ code }) => code !== 'snapshot_missing') };
}

@Injectable()
export class ValidHtmlService {
  constructor(private readonly validator: GameValidator) {}

  /** Reports the errors without refusing. */
  async report(build: GameBuild, known: KnownOfGame = {}): Promise<ValidationReport> {
    return withoutNeedlessHints((await this.validator.validate(build)).report, known);
  }

  /** For running a page's rules alone. It may lack its files, so only a fault in the rules is refused. */
  async requireRules(build: GameBuild): Promise<ValidatedGame> {
    const result = await this.validator.validate(build);
    if (result.rules ?? result.report.ok) return result;
    throw GameSdkErrors.htmlInvalid({ validation: result.report });
  }

  /** Validates a new or a stored build, and turns any error into a refusal. */
  async require(
    build: GameBuild,
    maxPageBytes?: number,
    known: KnownOfGame = {},
  ): Promise<ValidatedGame> {
    const result = await this.validator.validate(build, maxPageBytes);
    const report = withoutNeedlessHints(result.report, known);
    if (report.ok) return { ...result, report };
    const values = { validation: report };
    if (typeof build.html !== 'string') throw GameSdkErrors.storedHtmlInvalid(values);
    const isOneFile = build.files.length === 0 && !build.isUpload;
    throw GameSdkErrors[isOneFile ? 'htmlInvalid' : 'buildInvalid'](values);
  }
}
