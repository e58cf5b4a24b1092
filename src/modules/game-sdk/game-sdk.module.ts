import { Module } from '@nestjs/common';
import { RulesModule } from '../rules/rules.module.js';
import { GameDocuments } from './document/game-documents.js';
import { GameSdkTools } from './game-sdk.tools.js';
import { SpecificationService } from './specification.service.js';
import { ValidHtmlService } from './valid-html.service.js';
import { GameValidator } from './validation/game-validator.js';

/** The SDK's specification, the validator, and the document that runs in a Game's frame. */
@Module({
  imports: [RulesModule],
  providers: [GameDocuments, GameSdkTools, GameValidator, SpecificationService, ValidHtmlService],
  exports: [GameDocuments, SpecificationService, ValidHtmlService],
})
export class GameSdkModule {}
