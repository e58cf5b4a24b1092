import { Module } from '@nestjs/common';
import type { DynamicModule, Type } from '@nestjs/common';
import { PlatformModule } from '../platform/platform.module.js';
import type { Resources } from '../platform/platform.module.js';

@Module({})
export class RootModule {
  static of(resources: Resources, modules: Type[]): DynamicModule {
    return { module: RootModule, imports: [PlatformModule.forRoot(resources), ...modules] };
  }
}
