import { Module } from '@nestjs/common';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { GameApp } from './game-app.js';
import { ShowTools } from './show.tools.js';

/** Playing a Game inside an agent's chat, as an MCP App. */
@Module({
  imports: [ImagesModule, PlaysModule, PolicyModule, VersionsModule],
  providers: [GameApp, ShowTools],
})
export class ShowModule {}
