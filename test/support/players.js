import { randomUUID } from 'node:crypto';

/** Opens a play page as `visitor`, and talks to the player API as its script would. */
export async function openPlay(visitor, playUrl) {
  const page = await visitor.get(playUrl);
  const attribute = /data-config="([^"]*)"/.exec(page.text)?.[1];
  if (!attribute) throw new Error(`${playUrl} gave ${page.status}, not a play page`);
  const config = JSON.parse(
    attribute.replaceAll('&quot;', '"').replaceAll('&lt;', '<').replaceAll('&amp;', '&'),
  );

  /** `body` may be JSON text. */
  async function attempt(path, body = {}, headers = {}) {
    const { status, text } = await visitor.request(`/api/play/${path}`, {
      method: 'POST',
      headers: {
        accept: '*/*',
        'content-type': 'application/json',
        'sec-fetch-site': 'same-origin',
        'x-play-ticket': config.ticket,
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return { status, body: JSON.parse(text) };
  }

  async function call(path, body, headers) {
    const answer = await attempt(path, body, headers);
    if (answer.status !== 200)
      throw new Error(`${path} gave ${answer.status}: ${answer.body.message}`);
    return answer.body;
  }

  return { config, attempt, call, start: (guestId = randomUUID()) => call('start', { guestId }) };
}

/** A leaderboard definition. */
export const board = (boardId, rest = {}) => ({
  boardId,
  name: `Board ${boardId}`,
  sort: 'desc',
  period: 'alltime',
  ...rest,
});
