import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import type { Agent } from '../../platform/actor.js';
import { validationReport } from '../game-sdk/validation/report.js';
import { GAME_STATUSES } from '../games/game.entity.js';
import { GameLinksService, linksOutput } from '../plays/game-links.service.js';
import { describeReview, reviewOutput } from '../review/review.service.js';
import type { Outcome } from './outcome.js';
import { describeStaged, stagedDetails } from './staged-output.js';

export const identity = z.object({ gameId: z.string(), slug: z.string() });
export const saved = identity.merge(linksOutput).extend({
  status: z.enum(GAME_STATUSES),
  review: reviewOutput.optional(),
  warnings: z.array(z.string()).optional(),
});
export const written = saved.extend({
  validation: validationReport,
  left: z
    .object({
      writesThisHour: z.number(),
      writesThisDay: z.number(),
      editsThisHour: z.number(),
      editsThisDay: z.number(),
      storageBytes: z.number(),
    })
    .describe("What remains of the account's quotas."),
});
export const updated = written.extend({ staged: stagedDetails.omit({ testUrl: true }).optional() });

/** Words an outcome for an agent. Tools and uploads give the same results. */
@Injectable()
export class WriteResults {
  constructor(private readonly links: GameLinksService) {}

  ofUpdate(outcome: Outcome, agent: Agent) {
    const result = this.ofWrite(outcome, agent);
    if (!outcome.staged) return result;
    const { testUrl, ...staged } = {
      ...this.links.forStaged(outcome.game, outcome.staged, outcome.liveVersionId, agent),
      ...describeStaged(outcome.staged, outcome.behindLive),
    };
    return { ...result, testUrl, staged };
  }

  ofWrite(outcome: Outcome, agent: Agent) {
    const { validation, usage } = outcome;
    const left = {
      writesThisHour: usage.writesThisHour.left,
      writesThisDay: usage.writesThisDay.left,
      editsThisHour: usage.editsThisHour.left,
      editsThisDay: usage.editsThisDay.left,
      storageBytes: usage.storageBytes.left,
    };
    return { ...this.of(outcome, agent), validation, left };
  }

  of({ game, liveVersionId, review, warnings }: Outcome, agent: Agent) {
    return {
      gameId: game.id,
      slug: game.slug,
      status: game.status,
      ...this.links.forLive(game, liveVersionId, agent),
      ...(review && { review: describeReview(review) }),
      ...(warnings.length > 0 && { warnings }),
    };
  }
}
