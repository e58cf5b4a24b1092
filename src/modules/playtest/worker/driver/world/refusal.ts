import type { WorldRefusal } from '../../../../../browser/playtest-protocol.js';

/** Makes the Game's SDK call fail. */
export class Refusal extends Error {
  constructor(readonly reason: WorldRefusal) {
    super(reason.message);
  }
}
