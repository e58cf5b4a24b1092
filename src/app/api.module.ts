import { Module } from '@nestjs/common';
import { McpModule } from '../mcp/mcp.module.js';
import { AuthModule } from '../modules/auth/auth.module.js';
import { RoomsGatewayModule } from '../modules/rooms/gateway/rooms-gateway.module.js';
import { WebModule } from '../web/web.module.js';
import { DiscoveryController } from './discovery.controller.js';
import { FeaturesModule } from './features.module.js';
import { HealthController } from './health.controller.js';
import { MCP_SURFACE } from './mcp-surface.js';

@Module({
  imports: [
    FeaturesModule,
    RoomsGatewayModule,
    WebModule,
    McpModule.forRoot({ ...MCP_SURFACE, authentication: AuthModule }),
  ],
  controllers: [DiscoveryController, HealthController],
})
export class ApiModule {}
