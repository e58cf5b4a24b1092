import { Module } from '@nestjs/common';
import { GamesService } from './games.service.js';
import { OwnershipService } from './ownership.service.js';

@Module({
  providers: [GamesService, OwnershipService],
  exports: [GamesService, OwnershipService],
})
export class GamesModule {}
