import {
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { defineErrors } from '../platform/errors.js';
import { quote } from '../platform/text.js';

export const howToClaim = (claimUrl: string) =>
  `To claim it, POST your claim_token to ${claimUrl} and show your person the code that comes back.`;

export const McpErrors = defineErrors({
  notJsonRpc: () => ({
    code: 'bad_request',
    forAgents:
      'The body is not a JSON-RPC message. Send { "jsonrpc": "2.0", "id": 1, "method": "…", "params": { … } }.',
  }),
  batchRefused: () => ({
    code: 'bad_request',
    forAgents: 'Send one JSON-RPC object in each request; batches are not taken.',
  }),
  toolNameMissing: () => ({
    code: 'bad_request',
    forAgents: 'tools/call needs the name of a tool in params.name.',
  }),
  httpsRequired: ({ url }: { url: string }) => ({
    code: 'forbidden',
    forAgents: `HTTPS is required: connect to ${url}. If you did, the operator must set TRUST_PROXY.`,
  }),
  originRefused: ({ origin }: { origin: string }) => ({
    code: 'forbidden',
    forAgents: `Pages at ${quote(origin)} may not call this endpoint. Call it from outside a browser, or ask the operator to add that origin to MCP_ALLOWED_ORIGINS.`,
  }),
  revisionUnsupported: ({ revision }: { revision: string }) => ({
    code: 'bad_request',
    forAgents: `MCP-Protocol-Version ${quote(revision)} is not supported. Send the one that initialize returned.`,
    details: { supported: SUPPORTED_PROTOCOL_VERSIONS },
  }),
  argumentsNotAnObject: ({ maxNames }: { maxNames: number }) => ({
    code: 'validation_error',
    forAgents: `The arguments must be a JSON object of at most ${maxNames} names and values.`,
  }),
  malformedJson: ({ cause }: { cause: string }) => ({
    code: 'bad_request',
    forAgents: cause,
    rpcCode: PARSE_ERROR,
  }),
  notJsonContentType: () => ({
    code: 'bad_request',
    forAgents: 'Set the header Content-Type: application/json.',
    httpStatus: 415,
  }),
  postOnly: () => ({
    code: 'bad_request',
    forAgents: 'This endpoint is stateless: send each JSON-RPC message with POST.',
    httpStatus: 405,
  }),
  noNotifications: () => ({
    code: 'bad_request',
    forAgents: 'This server sends no notifications, so there are none to listen for.',
    httpStatus: 404,
    rpcCode: METHOD_NOT_FOUND,
  }),
  paramsInvalid: ({ method }: { method: string }) => ({
    code: 'bad_request',
    forAgents: `The params of ${quote(method)} do not fit the protocol, or ask for a feature that this server lacks. Check them against its schema.`,
    httpStatus: 200,
    rpcCode: INVALID_PARAMS,
  }),
  credentialRequired: ({ wasSent, publicUrl }: { wasSent: boolean; publicUrl: string }) => {
    const cause = wasSent
      ? 'The credential is unknown, expired or revoked, or its account is suspended.'
      : 'This endpoint needs a credential.';
    return {
      code: 'unauthorized',
      forAgents: `${cause} Connect through OAuth, or create a token at ${publicUrl}/app/mcp and send it as "Authorization: Bearer <token>". ${publicUrl}/auth.md has every way in.`,
    };
  },
  /** The endpoint adds a challenge to this one, so that the client can ask its person for more. */
  insufficientScope: ({ tool }: { tool: string }) => ({
    code: 'permission_denied',
    forAgents: `${tool} needs the scope mcp:write, and this connection only reads. Connect again, and allow changes.`,
  }),
  wrongKindOfCredential: ({
    tool,
    need,
    publicUrl,
  }: Record<'tool' | 'need' | 'publicUrl', string>) => ({
    code: 'permission_denied',
    forAgents: `${tool} needs ${need}. Create a write token at ${publicUrl}/app/mcp.`,
  }),
  claimFirst: ({ action, claimUrl }: Record<'action' | 'claimUrl', string>) => ({
    code: 'forbidden',
    forAgents: `${action} needs a person to claim this sandbox first. ${howToClaim(claimUrl)}`,
    details: { claim_url: claimUrl },
  }),
  unknownTool: ({ name }: { name: string }) => ({
    code: 'validation_error',
    forAgents: `There is no tool named ${quote(name)}. Call tools/list for the names.`,
  }),
  unknownResource: ({ uri }: { uri: string }) => ({
    code: 'validation_error',
    forAgents: `There is no resource at ${quote(uri)}. Call resources/list for the URIs.`,
    details: { uri: uri.slice(0, 200) },
  }),
  argumentsInvalid: ({ problems }: { problems: Record<'argument' | 'message', string>[] }) => ({
    code: 'validation_error',
    forAgents: [
      'Nothing was changed. Fix these arguments and call again:',
      ...problems.map(({ message }) => `- ${message}`),
    ].join('\n'),
    details: { arguments: [...new Set(problems.map(({ argument }) => argument))] },
  }),
});
