import { readFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { packageFile } from '../../platform/package.js';

@Injectable()
export class SpecificationService {
  readonly markdown = readFileSync(packageFile('docs/game-sdk.md'), 'utf8');
}
