import { Module } from '@nestjs/common';
import { GameSdkTools } from './game-sdk.tools.js';
import { SpecificationService } from './specification.service.js';
import { ValidHtmlService } from './valid-html.service.js';
import { GameValidator } from './validation/game-validator.js';

@Module({
  providers: [GameSdkTools, GameValidator, SpecificationService, ValidHtmlService],
  exports: [SpecificationService, ValidHtmlService],
})
export class GameSdkModule {}
