import { postJson } from './oauth.js';

export async function registerSandbox(url) {
  const { body } = await postJson(`${url}/agent/auth`, { type: 'anonymous' });
  const poll = () => postJson(body.claim_url, { claim_token: body.claim_token });
  const code = async () => (await poll()).body.claim_attempt.user_code;
  return {
    ...body,
    poll,
    code,
    claimAs: async (visitor, form = {}) =>
      visitor.post('/agent/auth/claim/confirm', { code: await code(), ...form }),
  };
}
