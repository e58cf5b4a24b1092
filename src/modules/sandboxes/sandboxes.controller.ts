import { Body, Controller, Header, HttpCode, Post, UseGuards } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { Equals, IsString } from 'class-validator';
import { Allow } from '../../platform/http/allow.decorator.js';
import { trimmed } from '../../platform/http/trimmed.js';
import { Throttled } from '../../platform/rate-limits/throttled.js';
import { ClaimsService } from './claims.service.js';
import { SandboxesService } from './sandboxes.service.js';

// curl labels a body as a form unless it is told otherwise.
const AS_JSON = 'with the header Content-Type: application/json';

class RegistrationBody {
  @Equals('anonymous', { message: `Send { "type": "anonymous" }, the only type here, ${AS_JSON}.` })
  type!: string;
}

class ClaimBody {
  @Transform(trimmed)
  @IsString({ message: `Send { "claim_token": "…" }, the one from your registration, ${AS_JSON}.` })
  claim_token!: string;
}

const RegistrationLimit = Throttled({
  subject: 'Sandbox registration',
  limit: 'LIMIT_SANDBOXES_PER_HOUR',
  window: 'hour',
  advice: 'Go on with a sandbox that you have, or connect through OAuth.',
  when: ({ body }) => (body as RegistrationBody | null | undefined)?.type === 'anonymous',
});

const PollLimit = Throttled({
  subject: 'Claim request',
  limit: 'LIMIT_OAUTH_REQUESTS_PER_MINUTE',
  window: 'minute',
});

@Controller('agent/auth')
@Allow('anyone-alike')
export class SandboxesController {
  constructor(
    private readonly sandboxes: SandboxesService,
    private readonly claims: ClaimsService,
  ) {}

  @Post()
  @HttpCode(200)
  @Header('cache-control', 'no-store')
  @UseGuards(RegistrationLimit)
  async register(@Body() { type }: RegistrationBody) {
    return { registration_type: type, ...(await this.sandboxes.register()) };
  }

  @Post('claim')
  @HttpCode(200)
  @Header('cache-control', 'no-store')
  @UseGuards(PollLimit)
  claim(@Body() body: ClaimBody) {
    return this.claims.attempt(body.claim_token);
  }
}
