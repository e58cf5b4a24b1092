import { Module } from '@nestjs/common';
import { GuidesTools } from './guides.tools.js';

/** Guides that an agent reads by topic. */
@Module({ providers: [GuidesTools] })
export class GuidesModule {}
