import { Module } from '@nestjs/common';
import { ImagesModule } from '../images.module.js';
import { ImagesProcessor } from './images.processor.js';

@Module({ imports: [ImagesModule], providers: [ImagesProcessor] })
export class ImagesWorkerModule {}
