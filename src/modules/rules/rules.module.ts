import { Module } from '@nestjs/common';
import { RulesRunner } from './rules-runner.service.js';

/** Runs Games' rules in QuickJS, on threads. */
@Module({ providers: [RulesRunner], exports: [RulesRunner] })
export class RulesModule {}
