import { buffer } from 'node:stream/consumers';
import { Controller, Get, Header, HttpCode, Param, Post, Put, Req } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { McpErrors } from '../../mcp/mcp.errors.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { isMultipart } from '../../platform/http/multipart.js';
import { chargeTo } from '../../platform/request-context.js';
import { ImageErrors } from '../images/images.errors.js';
import { UploadsService as CoverUploadsService } from '../images/uploads.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { WriteResults } from '../publishing/write-results.js';
import { GameUploadsService } from './game-uploads.service.js';
import { kindOf } from './received-file.js';
import type { ReceivedFile } from './received-file.js';
import { UploadLinksService } from './upload-links.service.js';
import type { OpenLink } from './upload-links.service.js';
import { UploadReceiver } from './upload-receiver.js';
import { UploadErrors } from './uploads.errors.js';

/** The secret in the URL is the only credential, so that a plain `curl -T` is enough. */
@Controller('upload/:secret')
@Allow('signed-request')
export class UploadsController {
  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyService,
    private readonly links: UploadLinksService,
    private readonly receiver: UploadReceiver,
    private readonly uploads: GameUploadsService,
    private readonly covers: CoverUploadsService,
    private readonly results: WriteResults,
  ) {}

  /** The hashes that a zip's keep list may name. */
  @Get()
  @Header('cache-control', 'no-store')
  async held(@Param('secret') secret: string) {
    const { agent, target } = await this.links.open(secret);
    const held = await this.uploads.heldBy(agent, target);
    return { held: [...new Set(held.map(({ hash }) => hash))] };
  }

  @Put()
  @RouteConfig({ readsOwnBody: true, isUpload: true })
  async upload(@Param('secret') secret: string, @Req() request: FastifyRequest) {
    const link = await this.links.open(secret);
    const { agent, target, isSandbox } = link;
    if (!isSandbox) chargeTo(agent.accountId);
    if (target.gameId) await this.policy.authorize(agent, 'edit', { gameId: target.gameId });
    if (isMultipart(request)) throw UploadErrors.sentAsForm();
    const declared = Number(request.headers['content-length'] ?? 0);
    return this.receiver.inTurn({ id: agent.accountId, isSandbox }, declared, async (receive) => {
      const file = await receive(request.raw);
      const hasPath = target.gameId !== undefined && target.path !== undefined;
      if (!hasPath && (await kindOf(file)) === 'image') return this.setCover(link, file);
      const outcome = await this.uploads.save(agent, target, file, () => this.links.spend(link));
      const versionId = outcome.staged?.version?.id ?? outcome.liveVersionId;
      return { ...this.results.ofUpdate(outcome, agent), versionId };
    });
  }

  /** What `curl --data-binary` and `curl -F` send. */
  @Post()
  @HttpCode(200)
  @RouteConfig({ readsOwnBody: true, isUpload: true })
  post(@Param('secret') secret: string, @Req() request: FastifyRequest) {
    return this.upload(secret, request);
  }

  /** Refused, and not ignored, because the sender may have meant the name as the file's path. */
  @Put('*')
  @RouteConfig({ readsOwnBody: true })
  withFileName(): never {
    throw UploadErrors.nameAfterLink();
  }

  private async setCover(link: OpenLink, file: ReceivedFile) {
    const { agent, target } = link;
    const { LIMIT_IMAGE_BYTES: limit } = this.settings;
    if (target.gameId === undefined) throw UploadErrors.coverWithoutGame();
    if (link.isSandbox)
      throw McpErrors.claimFirst({ action: 'A cover', claimUrl: this.settings.claimUrl });
    if (target.stage) throw UploadErrors.coverNotStaged();
    if (file.size > limit) throw ImageErrors.imageTooLarge({ limit });
    const bytes = await buffer(file.read());
    return this.links.spendOn(link, () =>
      this.covers.upload(agent, { gameId: target.gameId }, bytes),
    );
  }
}
