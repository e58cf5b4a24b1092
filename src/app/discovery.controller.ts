import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import { Controller, Get } from '@nestjs/common';
import { SCOPES } from '../mcp/caller.js';
import { FIRST_MODERN_REVISION } from '../mcp/endpoint/rpc-error.js';
import { SERVER_INFO } from '../mcp/eras/era-adapter.js';
import { CLIENT_AUTH_METHODS, ROUTES } from '../modules/auth/oauth/provider-configuration.js';
import { Settings } from '../platform/config/settings.js';
import { Allow } from '../platform/http/allow.decorator.js';

/** All that a client needs to connect when it has only the URL. */
@Controller('.well-known')
@Allow('anyone-alike')
export class DiscoveryController {
  constructor(private readonly settings: Settings) {}

  /** The draft server card. */
  @Get('mcp')
  server() {
    return {
      ...SERVER_INFO,
      description: 'Build, validate and publish one-file HTML games that people can play.',
      websiteUrl: this.settings.PUBLIC_URL,
      remotes: [
        {
          type: 'streamable-http',
          url: this.settings.mcpUrl,
          supportedProtocolVersions: [FIRST_MODERN_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS],
        },
      ],
    };
  }

  /** RFC 9728. The 401 challenge points here. */
  @Get(['oauth-protected-resource', 'oauth-protected-resource/mcp'])
  resource() {
    const { PUBLIC_URL, mcpUrl } = this.settings;
    return {
      resource: mcpUrl,
      resource_name: SERVER_INFO.title,
      resource_documentation: `${PUBLIC_URL}/auth.md`,
      authorization_servers: [PUBLIC_URL],
      bearer_methods_supported: ['header'],
      scopes_supported: SCOPES,
    };
  }

  /** RFC 8414. The library's own would also promise OpenID Connect. */
  @Get('oauth-authorization-server')
  authorizationServer() {
    const { PUBLIC_URL, ANONYMOUS_SANDBOXES, claimUrl } = this.settings;
    const endpoints = Object.entries(ROUTES).map(
      ([name, path]) => [`${name}_endpoint`, PUBLIC_URL + path] as const,
    );
    return {
      issuer: PUBLIC_URL,
      ...Object.fromEntries(endpoints),
      scopes_supported: SCOPES,
      response_types_supported: ['code'],
      response_modes_supported: ['query'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: CLIENT_AUTH_METHODS,
      revocation_endpoint_auth_methods_supported: CLIENT_AUTH_METHODS,
      authorization_response_iss_parameter_supported: true,
      client_id_metadata_document_supported: true,
      agent_auth: {
        skill: `${PUBLIC_URL}/auth.md`,
        register_uri: `${PUBLIC_URL}/agent/auth`,
        claim_uri: claimUrl,
        identity_types_supported: ANONYMOUS_SANDBOXES ? ['anonymous'] : [],
      },
    };
  }
}
