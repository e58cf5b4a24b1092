import { Module } from '@nestjs/common';
import { PlaysModule } from '../plays/plays.module.js';
import { StoreModule } from '../store/store.module.js';
import { ShopController } from './shop.controller.js';
import { ShopService } from './shop.service.js';

/** Apart from Store, because Plays asks Store who has bought access. */
@Module({
  imports: [PlaysModule, StoreModule],
  controllers: [ShopController],
  providers: [ShopService],
})
export class ShopModule {}
