import { Controller, Get } from '@nestjs/common';
import { Settings } from '../platform/config/settings.js';
import { Allow } from '../platform/http/allow.decorator.js';

/** Where the 401 challenge points (RFC 9728). */
@Controller('.well-known/oauth-protected-resource')
export class ResourceMetadataController {
  constructor(private readonly settings: Settings) {}

  @Get(['', 'mcp'])
  @Allow('anyone-alike')
  describe() {
    return {
      resource: `${this.settings.PUBLIC_URL}/mcp`,
      resource_name: 'MiraDock',
      bearer_methods_supported: ['header'],
      scopes_supported: ['mcp:read', 'mcp:write'],
    };
  }
}
