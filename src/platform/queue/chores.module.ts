import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { CHORES_QUEUE, ChoresProcessor } from './chores.processor.js';

@Module({
  imports: [BullModule.registerQueue({ name: CHORES_QUEUE })],
  providers: [ChoresProcessor],
})
export class ChoresModule {}
