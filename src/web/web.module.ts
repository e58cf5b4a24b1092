import { Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { AuthModule } from '../modules/auth/auth.module.js';
import { GameSdkModule } from '../modules/game-sdk/game-sdk.module.js';
import { RequestValidationPipe } from '../platform/http/validation.pipe.js';
import { SignInController } from './account/sign-in.controller.js';
import { AssetsController } from './assets.controller.js';
import { ConnectPagesModule } from './connect/connect-pages.module.js';
import { DocsController } from './docs/docs.controller.js';
import { HttpErrorFilter } from './errors/http-error.filter.js';
import { HomeController } from './home/home.controller.js';
import { PlayPagesModule } from './play/play-pages.module.js';
import { StorePagesModule } from './store/store-pages.module.js';

@Module({
  imports: [AuthModule, ConnectPagesModule, GameSdkModule, PlayPagesModule, StorePagesModule],
  controllers: [AssetsController, DocsController, HomeController, SignInController],
  providers: [
    { provide: APP_FILTER, useClass: HttpErrorFilter },
    { provide: APP_PIPE, useClass: RequestValidationPipe },
  ],
})
export class WebModule {}
