import { postRpc, toolCall } from './rpc.js';
import { createVisitor, PASSWORD } from './visitor.js';

/** Gives a tool's result, and throws its refusal. */
export const callerOf = (url, token) => async (name, args) => {
  const { body, text } = await postRpc(`${url}/mcp`, token, toolCall(name, args));
  if (!body?.result || body.result.isError) throw new Error(`${name} failed: ${text}`);
  return body.result.structuredContent;
};

/** Makes an account and a token through the pages, for a server in another process. */
export async function signUp(url, username) {
  const visitor = createVisitor(url);
  await visitor.post('/signup', { username, password: PASSWORD });
  const [token] = /miradock_mcp_\w+/.exec((await visitor.post('/app/mcp', { kind: 'write' })).text);
  return { username, visitor, token, call: callerOf(url, token) };
}
