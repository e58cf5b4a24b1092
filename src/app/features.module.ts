import { Module } from '@nestjs/common';
import { AuthModule } from '../modules/auth/auth.module.js';
import { GameSdkModule } from '../modules/game-sdk/game-sdk.module.js';
import { OverviewModule } from '../modules/overview/overview.module.js';
import { PublishingModule } from '../modules/publishing/publishing.module.js';

/** Both roles load every feature: the API finds their tools, and the worker their chores. */
@Module({ imports: [AuthModule, GameSdkModule, OverviewModule, PublishingModule] })
export class FeaturesModule {}
