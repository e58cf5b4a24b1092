import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { CatalogueService } from './catalogue.service.js';

@Module({
  imports: [GamesModule, ImagesModule, PlaysModule],
  providers: [CatalogueService],
  exports: [CatalogueService],
})
export class CatalogueModule {}
