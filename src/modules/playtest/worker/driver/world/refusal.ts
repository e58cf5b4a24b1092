import type { WorldRefusal } from '../../../../../browser/playtest-protocol.js';
import { AppError } from '../../../../../platform/errors.js';

/** Makes the Game's SDK call fail. */
export class Refusal extends Error {
  constructor(readonly reason: WorldRefusal) {
    super(reason.message);
  }
}

/** The server's own errors become what a Game would get from them. Anything else is a fault of the driver. */
export function refusalOf(error: unknown): WorldRefusal {
  if (error instanceof Refusal) return error.reason;
  if (!(error instanceof AppError)) throw error;
  const usual = error.code === 'not_found' ? error.code : 'invalid_argument';
  return {
    code: (error.details.sdk_code ?? usual) as WorldRefusal['code'],
    message: error.message,
  };
}
