import { createHash, randomBytes } from 'node:crypto';

export const CALLBACK = 'http://127.0.0.1:8123/callback';

async function answerOf(pending) {
  const response = await pending;
  const text = await response.text();
  return { status: response.status, body: text ? JSON.parse(text) : undefined };
}

export const postJson = (url, body) =>
  answerOf(
    fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }),
  );

const formOf = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));

export const registerClient = (url, metadata = {}) =>
  postJson(`${url}/oauth/register`, {
    client_name: 'Test App',
    redirect_uris: [CALLBACK],
    ...metadata,
  });

/** An OAuth client with no SDK, so that a test can get any one step wrong. */
export function oauthClient(url, clientId) {
  const verifier = randomBytes(32).toString('base64url');
  const post = (path, fields, headers = {}) =>
    answerOf(
      fetch(url + path, {
        method: 'POST',
        body: formOf({ client_id: clientId, ...fields }),
        headers,
      }),
    );

  const client = {
    id: clientId,
    begin: (visitor, params = {}) =>
      visitor.get(
        `/oauth/authorize?${formOf({
          client_id: clientId,
          redirect_uri: CALLBACK,
          response_type: 'code',
          state: 'kept',
          code_challenge: createHash('sha256').update(verifier).digest('base64url'),
          code_challenge_method: 'S256',
          resource: `${url}/mcp`,
          ...params,
        })}`,
      ),
    /** Gives the URL at which the signed-in `visitor` comes back to the client. */
    async authorize(visitor, params = {}, answer = 'write') {
      const begun = await client.begin(visitor, params);
      if (!begun.location) throw new Error(`Authorization gave ${begun.status}: ${begun.text}`);
      if (!begun.location.startsWith('/oauth/consent/')) return new URL(begun.location);
      const consented = await visitor.post(begun.location, { answer });
      return new URL((await visitor.get(consented.location)).location);
    },
    code: async (...args) => (await client.authorize(...args)).searchParams.get('code'),
    exchange: (code, fields = {}, headers = {}) =>
      post(
        '/oauth/token',
        {
          grant_type: 'authorization_code',
          code,
          code_verifier: verifier,
          redirect_uri: CALLBACK,
          ...fields,
        },
        headers,
      ),
    connect: async (...args) => (await client.exchange(await client.code(...args))).body,
    refresh: (token, fields = {}) =>
      post('/oauth/token', { grant_type: 'refresh_token', refresh_token: token, ...fields }),
    revoke: (token) => post('/oauth/revoke', { token }),
  };
  return client;
}

export const registeredClient = async (url, metadata) =>
  oauthClient(url, (await registerClient(url, metadata)).body.client_id);
