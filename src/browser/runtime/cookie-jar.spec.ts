import { SaveArea } from '../saves/save-area.js';
import { CookieJar } from './cookie-jar.js';

describe('CookieJar', () => {
  let now, jar;
  beforeEach(() => {
    now = Date.UTC(2030, 0, 1);
    jar = new CookieJar(new SaveArea([], 100, () => {}), () => now);
  });

  it.each([
    [['a=1', ' b = x=y ; path=/'], 'a=1; b=x=y'],
    [['a=1', 'a=2'], 'a=2'],
    [['bare'], 'bare'],
    [[''], ''],
    [['a=1', 'a=; Expires=Thu, 01 Jan 1970 00:00:00 GMT'], ''],
    [['a=1', 'a=1; max-age=0; expires=Fri, 01 Jan 2100 00:00:00 GMT'], ''],
    [['a=1; expires=soon'], 'a=1'],
    [['a=1', `big=${'x'.repeat(100)}`], 'a=1'],
  ])('reads %j back as %j', (writes, expected) => {
    for (const cookie of writes) jar.write(cookie);
    expect(jar.read()).toBe(expected);
  });

  it('forgets a cookie when its time is up', () => {
    jar.write('a=1; Max-Age=60');
    now += 59_999;
    expect(jar.read()).toBe('a=1');
    now += 1;
    expect(jar.read()).toBe('');
  });
});
