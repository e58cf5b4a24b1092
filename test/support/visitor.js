export const PASSWORD = 'correct horse battery';

function withCookies(header, setCookies) {
  const pairs = [...header.split('; '), ...setCookies.map((line) => line.split(';')[0])];
  const byName = new Map(pairs.map((pair) => [pair.split('=')[0], pair]));
  return [...byName.values()].filter(Boolean).join('; ');
}

/** Asks for pages as a browser on this site would, keeping its cookies and following no redirect. */
export function createVisitor(url) {
  const visitor = {
    cookie: '',
    async request(path, init = {}) {
      const response = await fetch(new URL(path, url), {
        ...init,
        redirect: 'manual',
        headers: {
          accept: 'text/html',
          ...(visitor.cookie && { cookie: visitor.cookie }),
          ...init.headers,
        },
      });
      visitor.cookie = withCookies(visitor.cookie, response.headers.getSetCookie());
      const { status, headers } = response;
      return { status, headers, location: headers.get('location'), text: await response.text() };
    },
    get: (path, headers = {}) => visitor.request(path, { headers }),
    post: (path, form = {}, headers = { origin: url }) =>
      visitor.request(path, { method: 'POST', body: new URLSearchParams(form), headers }),
  };
  return visitor;
}

export async function signedInVisitor(url, { username, password = PASSWORD }) {
  const visitor = createVisitor(url);
  const { status, text } = await visitor.post('/login', { username, password });
  if (status !== 303) throw new Error(`Could not sign in as ${username}: ${text}`);
  return visitor;
}
