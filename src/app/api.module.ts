import { Module } from '@nestjs/common';
import { McpModule } from '../mcp/mcp.module.js';
import { AuthModule } from '../modules/auth/auth.module.js';
import { MatchesGateway } from '../modules/matches/matches.gateway.js';
import { RoomsGatewayModule } from '../modules/rooms/gateway/rooms-gateway.module.js';
import { EventListenerModule } from '../platform/events/event-listener.module.js';
import { Traffic } from '../platform/http/traffic.js';
import { WebModule } from '../web/web.module.js';
import { DiscoveryController } from './discovery.controller.js';
import { FeaturesModule } from './features.module.js';
import { MCP_SURFACE } from './mcp-surface.js';
import { HealthController } from './ops/health.controller.js';
import { OpsModule } from './ops/ops.module.js';

@Module({
  imports: [
    EventListenerModule,
    FeaturesModule,
    OpsModule,
    RoomsGatewayModule,
    WebModule,
    McpModule.forRoot({ ...MCP_SURFACE, authentication: AuthModule }),
  ],
  controllers: [DiscoveryController, HealthController],
  providers: [MatchesGateway, Traffic],
})
export class ApiModule {}
