import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { BlobStore } from '../../platform/blobs/blob-store.js';
import { rulesIn } from '../rules/rules-block.js';
import type { Terms } from '../rules/rules-protocol.js';
import { RulesRunner } from '../rules/rules-runner.service.js';
import type { RulesOwner } from '../rules/rules-runner.service.js';
import { VersionsService } from '../versions/versions.service.js';
import type { MatchTable } from './match-state.js';
import { MatchErrors } from './matches.errors.js';

type Rules = MatchTable['rules'];

/** Finds a version's rules. They never change, so each process reads them once. */
@Injectable()
export class GameRulesService {
  private readonly known = new LRUCache<string, Rules, () => Promise<Rules>>({
    maxSize: 8 * 1024 * 1024,
    sizeCalculation: ({ source }) => source.length + 1024,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: read }) => read(),
  });

  constructor(
    private readonly versions: VersionsService,
    private readonly blobs: BlobStore,
    private readonly runner: RulesRunner,
  ) {}

  of(gameId: string, versionId: string): Promise<Rules> {
    const read = async () => {
      const version = await this.versions.find(gameId, versionId);
      if (!version?.rules) throw MatchErrors.noRules();
      const source = rulesIn(await this.blobs.read(version.pageHash), version.rules);
      return { ...version.rules, key: versionId, source };
    };
    return this.known.forceFetch(versionId, { context: read });
  }

  async tableOf(game: RulesOwner, match: { versionId: string; terms: Terms }): Promise<MatchTable> {
    const rules = await this.of(game.id, match.versionId);
    const { runner } = this;
    return { run: runner.runFor(game), rules, terms: match.terms, maxMoves: runner.limits.moves };
  }
}
