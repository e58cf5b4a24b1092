import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { base64File } from '../../mcp/argument-schemas.js';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { gameReference } from '../games/game-arguments.js';
import { screenshotSecretIn } from '../games/screenshot-links.js';
import { imageOutput } from './images.service.js';
import { ScreenshotsService } from './screenshots.service.js';
import { UploadsService } from './uploads.service.js';

const upload = gameReference.extend({
  imageBase64: base64File(6_990_511, screenshotSecretIn).describe(
    'The file: at most 5 MiB and 50 megapixels, and at least 320x180. Or the link of a playtest screenshot, or just its name without .jpg.',
  ),
  mimeType: z.enum(['image/png', 'image/jpeg', 'image/webp']),
});

@Injectable()
export class ImagesTools {
  constructor(
    private readonly uploads: UploadsService,
    private readonly screenshots: ScreenshotsService,
  ) {}

  @McpTool({
    name: 'set_game_image',
    title: "Upload a Game's cover",
    description:
      'Set the picture that stands for one of your Games in lists and shared links. Send a PNG, JPEG or WebP file. Its middle is cropped to 16:9 and stored as WebP in two sizes, without its metadata, and the URLs in the result work at once. It takes the place of any earlier upload or snapshot. If you cannot make a picture, have the Game call MiraDock.snapshot() and open its testUrl.',
    input: upload,
    output: imageOutput.extend({ gameId: z.string() }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: true, idempotent: true, public: true }),
    largeBody: true,
  })
  async setGameImage({ imageBase64: given, gameId, slug }: z.output<typeof upload>, agent: Agent) {
    const bytes = typeof given === 'string' ? await this.screenshots.readOwn(agent, given) : given;
    return this.uploads.upload(agent, { gameId, slug }, bytes);
  }
}
