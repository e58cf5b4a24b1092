import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { CatalogueReadModel } from './catalogue.read-model.js';
import { CatalogueService } from './catalogue.service.js';
import { SearchService } from './search.service.js';
import { ShelvesReadModel } from './shelves.read-model.js';
import { ShelvesService } from './shelves.service.js';
import { SimilarGamesReadModel } from './similar-games.read-model.js';
import { SimilarGamesService } from './similar-games.service.js';

/** Listings, search, suggestions and a player's own lists. */
@Module({
  imports: [GamesModule, ImagesModule, PlaysModule],
  providers: [
    CatalogueReadModel,
    CatalogueService,
    SearchService,
    ShelvesReadModel,
    ShelvesService,
    SimilarGamesReadModel,
    SimilarGamesService,
  ],
  exports: [CatalogueService, ShelvesService, SimilarGamesService],
})
export class CatalogueModule {}
