import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { anyText, nextPageOutput, pageArgument, uuid } from '../../mcp/argument-schemas.js';
import { McpTool, READ_ONLY, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { nextPageOf } from '../../platform/paging.js';
import { typedPath } from '../game-sdk/files/file-paths.js';
import type { FileEntry } from '../game-sdk/files/game-build.js';
import { gameReference } from '../games/game-arguments.js';
import { FilesService } from './files/files.service.js';
import { entryAt, SourceReader } from './files/source-reader.js';
import { HistoryService } from './history.service.js';
import { standingOf } from './notes-standing.js';
import { NOTES_STATES, RELEASE_KINDS } from './release.entity.js';
import { SourceText } from './source-text.js';
import { pathArgument, whichVersion } from './version-arguments.js';

const line = z
  .number()
  .int()
  .min(1)
  .max(2 ** 31);
const position = z.object({ line: z.number(), column: z.number() });
const ids = z.object({ gameId: z.string(), versionId: z.string() });

const listing = gameReference.extend({
  page: pageArgument,
  releasePage: pageArgument.describe('The nextReleasePage of the last result.'),
});
const oneVersion = gameReference.extend({
  versionId: uuid().describe('An archived one, from list_game_versions.'),
});
const reading = gameReference.extend({
  version: whichVersion,
  path: pathArgument.optional().describe('A text file to read instead of the page.'),
  filePage: pageArgument.describe('The nextFilePage of the last result.'),
  startLine: line.default(1),
  startColumn: line.default(1).describe('To go on inside a very long line.'),
  endLine: line.optional().describe('The last line wanted.'),
  search: anyText({ min: 1, max: 200 })
    .optional()
    .describe('Exact text, not a pattern. Case matters.'),
});

const FILES_PER_PAGE = 200;

const listFiles = (files: FileEntry[], page: number) => ({
  files: files
    .slice((page - 1) * FILES_PER_PAGE, page * FILES_PER_PAGE)
    .map(({ path, size }) => ({ path, bytes: size })),
  nextFilePage: files.length > page * FILES_PER_PAGE ? page + 1 : null,
});

@Injectable()
export class VersionsTools {
  constructor(
    private readonly history: HistoryService,
    private readonly files: FilesService,
    private readonly sources: SourceReader,
  ) {}

  @McpTool({
    name: 'list_game_versions',
    title: "List a Game's versions",
    description:
      'List the versions that one of your Games has had: the staged one, the live one, and then the archived ones, newest first. releases logs each time that one went live, newest first. Use a versionId with get_game_source, playtest_game, release_game, restore_game_version or delete_game_version.',
    input: listing,
    output: z.object({
      gameId: z.string(),
      versions: z.array(
        z.object({
          versionId: z.string(),
          state: z.enum(['staged', 'live', 'archived']),
          bytes: z.number(),
          fileCount: z.number(),
          createdAt: z.string(),
          wasLive: z.boolean(),
        }),
      ),
      nextPage: nextPageOutput,
      releases: z.array(
        z.object({
          versionId: z.string(),
          previousVersionId: z.string().nullable(),
          kind: z.enum(RELEASE_KINDS),
          by: z.object({
            username: z.string().nullable(),
            agent: z.string().nullable().describe('The token or app. null on the site.'),
          }),
          releasedAt: z.string(),
          notes: z.string().nullable(),
          notesState: z
            .enum([...NOTES_STATES, 'withdrawn'])
            .optional()
            .describe('Players see only public notes. held: in review. withdrawn: rolled back.'),
        }),
      ),
      nextReleasePage: nextPageOutput,
    }),
    access: 'read',
    annotations: READ_ONLY,
  })
  async list({ page, releasePage, ...reference }: z.output<typeof listing>, agent: Agent) {
    const { game, versions, releases } = await this.history.list(
      agent,
      reference,
      page,
      releasePage,
    );
    return {
      gameId: game.id,
      versions: versions.items.map(
        ({ id, state, byteSize, fileBytes, fileCount, createdAt, liveOrder }) => ({
          versionId: id,
          state,
          bytes: byteSize + fileBytes,
          fileCount: fileCount + 1,
          createdAt: createdAt.toISOString(),
          wasLive: liveOrder !== null,
        }),
      ),
      nextPage: nextPageOf(versions),
      releases: releases.items.map((release) => ({
        versionId: release.versionId,
        previousVersionId: release.previousVersionId,
        kind: release.kind,
        by: { username: release.username, agent: release.agentName },
        releasedAt: release.releasedAt.toISOString(),
        notes: release.notes,
        ...(release.notes !== null && { notesState: standingOf(release) }),
      })),
      nextReleasePage: nextPageOf(releases),
    };
  }

  @McpTool({
    name: 'get_game_source',
    title: "Read a Game's source",
    description:
      "Read the page of any version of one of your Games, or one of its files, exactly as stored, up to 20,000 characters at a time. Reading the page from its start also lists the version's files. If it is cut short, next says where to go on. With search it gives the first 30 places that hold that text instead, each with its line. Line numbers are those of validation findings, playtest errors and players' reports. Pass the result's versionId to edit_game.",
    input: reading,
    output: ids.extend({
      lineCount: z.number(),
      text: z.string().optional(),
      next: position.nullable().optional(),
      matches: z.array(position.extend({ text: z.string() })).optional(),
      matchCount: z.number().optional(),
      path: z.string().optional(),
      files: z.array(z.object({ path: z.string(), bytes: z.number() })).optional(),
      nextFilePage: z.number().nullable().optional(),
    }),
    access: 'write',
    annotations: READ_ONLY,
  })
  async source(
    {
      version: which,
      path,
      filePage,
      startLine,
      startColumn,
      endLine,
      search,
      ...reference
    }: z.output<typeof reading>,
    agent: Agent,
  ) {
    const { game, version } = await this.history.read(agent, reference, which);
    const files = await this.files.list(version);
    const entry = entryAt(version, files, path && typedPath(path));
    const source = new SourceText(await this.sources.textOf(entry));
    const isFirstRead = path === undefined && !search && startLine === 1 && startColumn === 1;
    return {
      gameId: game.id,
      versionId: version.id,
      lineCount: source.lineCount,
      ...(files.length > 0 && { path: entry.path }),
      ...(files.length > 0 && isFirstRead && listFiles([entry, ...files], filePage)),
      ...(search
        ? source.search(search, startLine, endLine)
        : source.read({ line: startLine, column: startColumn }, endLine)),
    };
  }

  @McpTool({
    name: 'restore_game_version',
    title: 'Restore an earlier version',
    description:
      'Stage an archived version of one of your Games, to try or edit it before publish_staged. To roll back at once, use release_game. Any version that was staged is archived. Staged metadata is set aside, and staged again after the next publish. It uses no write budget or storage.',
    input: oneVersion,
    output: ids.extend({
      stagedMetadata: z.object({}).passthrough().describe('Always empty.'),
      heldMetadata: z.object({}).passthrough().describe('What was set aside.'),
    }),
    access: 'write',
    annotations: writes({ destructive: false, idempotent: true, public: false }),
  })
  async restore({ versionId, ...reference }: z.output<typeof oneVersion>, agent: Agent) {
    const { game, staged } = await this.history.restore(agent, reference, versionId);
    return {
      gameId: game.id,
      versionId,
      stagedMetadata: staged.metadata,
      heldMetadata: staged.heldMetadata,
    };
  }

  @McpTool({
    name: 'delete_game_version',
    title: 'Delete an archived version',
    description:
      'Delete one archived version of one of your Games, for good, to free storage. The live version cannot be deleted; for the staged one, use discard_staged.',
    input: oneVersion,
    output: ids.extend({ freedBytes: z.number() }),
    access: 'write',
    annotations: writes({ destructive: true, idempotent: true, public: false }),
  })
  async delete({ versionId, ...reference }: z.output<typeof oneVersion>, agent: Agent) {
    const { game, freedBytes } = await this.history.delete(agent, reference, versionId);
    return { gameId: game.id, versionId, freedBytes };
  }
}
