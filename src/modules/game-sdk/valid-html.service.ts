import { Injectable } from '@nestjs/common';
import { AppError } from '../../platform/errors.js';
import { GameValidator } from './validation/game-validator.js';

@Injectable()
export class ValidHtmlService {
  constructor(private readonly validator: GameValidator) {}

  /** Validates new HTML (a string) or stored HTML (bytes), and turns any error into a refusal. */
  async require(html: string | Buffer): ReturnType<GameValidator['validate']> {
    const result = await this.validator.validate(html);
    if (result.report.ok) return result;
    const message =
      typeof html === 'string'
        ? 'The HTML does not pass validation, so nothing was saved. Fix each error under validation.errors, and check with validate_game.'
        : 'The stored HTML no longer passes validation, so nothing was changed. Fix each error under validation.errors, and send the new html with update_game.';
    throw new AppError('validation_error', message, { validation: result.report });
  }
}
