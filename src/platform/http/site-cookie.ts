import type { Settings } from '../config/settings.js';

/** The name and options of a cookie that only this site's server may read or set. */
export function siteCookie(name: string, { PUBLIC_URL }: Settings) {
  const secure = PUBLIC_URL.startsWith('https:');
  return {
    // The prefix stops a sibling subdomain from planting the cookie; browsers need HTTPS for it.
    name: secure ? `__Host-${name}` : name,
    options: { path: '/', httpOnly: true, sameSite: 'lax', secure } as const,
  };
}
