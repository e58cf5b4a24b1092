import { ValidationPipe } from '@nestjs/common';
import { AppError } from '../errors.js';

/** Checks HTTP bodies and queries against their class-validator classes. */
export class RequestValidationPipe extends ValidationPipe {
  constructor() {
    super({ transform: true, whitelist: true, stopAtFirstError: true });
    this.exceptionFactory = (errors) =>
      new AppError('validation_error', this.flattenValidationErrors(errors).join(' '));
  }
}
