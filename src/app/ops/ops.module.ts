import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { Gauges } from './gauges.js';
import { OpsServer } from './ops-server.js';
import { Readiness } from './readiness.js';

@Module({
  imports: [DiscoveryModule],
  providers: [Gauges, OpsServer, Readiness],
  exports: [Readiness],
})
export class OpsModule {}
