import { Settings } from '../../../platform/config/settings.js';
import { GameDocuments } from './game-documents.js';

const withHosts = (GAME_CDN_HOSTS) =>
  new GameDocuments(Object.assign(new Settings(), { GAME_CDN_HOSTS }));

describe('GameDocuments', () => {
  it('allows the CDN hosts, and nothing else outside the document', () => {
    const policy = withHosts(['a.test', 'b.test']).headers('v1')['content-security-policy'];
    const sources = 'data: blob: https://a.test https://b.test';
    expect(policy.split('; ')).toEqual([
      'sandbox allow-scripts allow-pointer-lock allow-forms allow-modals',
      "default-src 'none'",
      `script-src 'unsafe-inline' 'unsafe-eval' ${sources}`,
      `style-src 'unsafe-inline' ${sources}`,
      `img-src ${sources}`,
      `font-src ${sources}`,
      `media-src ${sources}`,
      `connect-src ${sources}`,
      `worker-src ${sources}`,
      "frame-src 'none'",
      "object-src 'none'",
      "form-action 'none'",
      "base-uri 'none'",
      "frame-ancestors 'self'",
    ]);
  });

  it('is fully offline with no CDN hosts', () => {
    expect(withHosts([]).headers('v1')['content-security-policy']).not.toContain('https');
  });

  it('has an ETag that every process agrees on, and that follows the version and the policy', () => {
    expect(withHosts([]).etag('v1')).toBe(withHosts([]).etag('v1'));
    expect(withHosts([]).etag('v1')).not.toBe(withHosts([]).etag('v2'));
    expect(withHosts([]).etag('v1')).not.toBe(withHosts(['a.test']).etag('v1'));
  });

  it('adds the runtime on the line of the doctype', () => {
    const lines = withHosts([]).render(Buffer.from('<!doctype html>\n<p>')).toString().split('\n');
    expect(lines).toEqual([expect.stringMatching(/^<!doctype html><script>.*MiraDock/), '<p>']);
  });
});
