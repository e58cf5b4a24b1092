import { postRpc, toolCall } from './rpc.js';
import { createVisitor, PASSWORD } from './visitor.js';

/** Makes an account and a token through the pages, for a server in another process. */
export async function signUp(url, username) {
  const visitor = createVisitor(url);
  await visitor.post('/signup', { username, password: PASSWORD });
  const [token] = /miradock_mcp_\w+/.exec((await visitor.post('/app/mcp', { kind: 'write' })).text);
  async function call(name, args) {
    const { body, text } = await postRpc(`${url}/mcp`, token, toolCall(name, args));
    if (!body?.result || body.result.isError) throw new Error(`${name} failed: ${text}`);
    return body.result.structuredContent;
  }
  return { username, visitor, token, call };
}
