import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { CatalogueReadModel } from './catalogue.read-model.js';
import { CatalogueService } from './catalogue.service.js';
import { SearchService } from './search.service.js';

/** Listings and search. */
@Module({
  imports: [GamesModule, ImagesModule, PlaysModule],
  providers: [CatalogueReadModel, CatalogueService, SearchService],
  exports: [CatalogueService],
})
export class CatalogueModule {}
