import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../../platform/actor.js';
import { SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { quote } from '../../../platform/text.js';
import { AchievementsService } from '../../achievements/achievements.service.js';
import { oneFileBuild } from '../../game-sdk/files/game-build.js';
import { ValidHtmlService } from '../../game-sdk/valid-html.service.js';
import { VerifiedScoresService } from '../../leaderboards/scores/verified-scores.service.js';
import { PolicyService } from '../../policy/policy.service.js';
import { newBotMatch } from '../../rules/bot-matches.js';
import type { BotRun } from '../../rules/bot-matches.js';
import { keyOf } from '../../rules/check-rules.js';
import { rulesIn } from '../../rules/rules-block.js';
import type { Program } from '../../rules/rules-protocol.js';
import { RulesRunner } from '../../rules/rules-runner.service.js';
import { HistoryService } from '../../versions/history.service.js';
import { StagedChangesService } from '../../versions/staged-changes.service.js';
import { GameRulesService } from '../game-rules.service.js';
import { termsWished } from '../match-state.js';
import { MatchErrors } from '../matches.errors.js';
import { BotTally } from './bot-tally.js';
import type { RuleRunArguments } from './rule-run-schemas.js';
import { shownState } from './shown-state.js';

/** Fixed, so that a seed repeats its match on any day. */
const STARTS_AT = Date.UTC(2026, 0, 1, 12);

function programOf(bot: string): Program {
  const isModule = /\bexport\s+default\b/.test(bot);
  const source = isModule ? bot : `export default ${bot}`;
  return { key: keyOf(source), source };
}

/** Has an agent's bot play a Game's rules, with no browser and nothing stored. */
@Injectable()
export class BotRunsService {
  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyService,
    private readonly history: HistoryService,
    private readonly stagedChanges: StagedChangesService,
    private readonly validHtml: ValidHtmlService,
    private readonly gameRules: GameRulesService,
    private readonly runner: RulesRunner,
    private readonly scores: VerifiedScoresService,
    private readonly achievements: AchievementsService,
  ) {}

  async run(actor: AccountActor, bot: string, args: RuleRunArguments) {
    const { game, rules } = await this.subjectOf(actor, args);
    const { matches, seed = randomInt(1_000_000) } = args;
    const wish = { players: args.players, options: JSON.stringify(args.options ?? {}) };
    const wished = termsWished(wish, rules, game ?? { minPlayers: 1, maxPlayers: 8 });
    let bots: BotRun = {
      ...wished,
      rules,
      bot: programOf(bot),
      startsAt: STARTS_AT,
      lastSeed: seed + matches - 1,
      current: newBotMatch(seed),
      finished: [],
      refusals: [],
      isDone: false,
    };
    const loaded = await this.runner.runFor()(bots.bot, { kind: 'load' });
    if ('fault' in loaded) throw MatchErrors.botInvalid(loaded.fault);

    const tally = new BotTally();
    const { LIMIT_RULES_RUN_SECONDS: seconds } = this.settings;
    for (const end = performance.now() + seconds * SECOND; !bots.isDone && performance.now() < end;)
      tally.add((bots = await this.runner.playBots(bots)));

    const report = tally.report(wished.players);
    const warnings = [
      ...(bots.isDone
        ? []
        : [`It stopped after ${seconds} s, in the match with seed ${bots.current.seed}.`]),
      ...(game ? await this.boardWarnings(game.id, rules.boards) : []),
      ...(game && report.achievements
        ? await this.grantWarnings(game.id, Object.keys(report.achievements))
        : []),
    ];
    const { log, position } = bots.current;
    return {
      ok: report.played > 0 && report.finished === report.played,
      seed,
      players: wished.players,
      ...report,
      ...(warnings.length > 0 && { warnings }),
      ...(matches === 1 && { log, state: shownState(position.state), result: position.result }),
    };
  }

  private async subjectOf(actor: AccountActor, { html, version, gameId, slug }: RuleRunArguments) {
    const reference = { gameId, slug };
    if (html === undefined) {
      await this.policy.authorize(actor, 'playtest', reference);
      const { game, version: stored } = await this.history.read(actor, reference, version);
      const staged =
        stored.state === 'staged' && (await this.stagedChanges.laidOver(game, stored.id));
      return { game: { ...game, ...staged }, rules: await this.gameRules.of(game.id, stored.id) };
    }
    const access =
      (gameId ?? slug) ? await this.policy.authorize(actor, 'read', reference) : undefined;
    const { sanitized, rules } = await this.validHtml.requireRules(oneFileBuild(html));
    if (!rules) throw MatchErrors.noRules();
    const source = rulesIn(sanitized, rules);
    return { game: access?.game, rules: { ...rules, key: keyOf(source), source } };
  }

  private async grantWarnings(gameId: string, granted: string[]): Promise<string[]> {
    const known = await this.achievements.definitionsOf(gameId);
    return granted
      .filter((key) => !known.some((one) => one.key === key))
      .map((key) => `${quote(key)} will be lost. Define it with set_game_achievements.`);
  }

  private async boardWarnings(gameId: string, named: string[]): Promise<string[]> {
    const boards = await this.scores.standingOf(gameId);
    return named.flatMap((boardId) => {
      const board = boards.find((one) => one.boardId === boardId);
      if (!board)
        return `Scores for ${quote(boardId)} will be lost. Define it with set_game_leaderboards.`;
      return board.hasBrowserScores
        ? `${quote(boardId)} holds scores from browsers, so it is not marked as verified. Use a new boardId.`
        : [];
    });
  }
}
