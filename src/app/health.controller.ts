import { Controller, Get } from '@nestjs/common';
import { Allow } from '../platform/http/allow.decorator.js';

@Controller()
export class HealthController {
  @Get('healthz')
  @Allow('anyone-alike')
  alive() {
    return { status: 'ok' };
  }
}
