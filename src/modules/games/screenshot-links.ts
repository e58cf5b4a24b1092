import { randomInt } from 'node:crypto';

// A secret starts with "shot", which tells it from an image in base64 and from another site's file name.
// It is valid base64 itself, for clients that check set_game_image's arguments against its schema.

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const RANDOM_CHARACTERS = 24;

const LINK = new RegExp(`/screenshots/shot[A-Za-z0-9]{${RANDOM_CHARACTERS}}\\.jpg`);
/** Takes a secret of the wrong length too, so that a slip in copying is reported as that. */
const REFERENCE = /^\s*(?:\S{0,300}\/screenshots\/)?(shot[A-Za-z0-9]{1,64})(?:\.jpg)?\s*$/;

export function newScreenshotSecret(): string {
  const pick = () => ALPHABET.charAt(randomInt(ALPHABET.length));
  return `shot${Array.from({ length: RANDOM_CHARACTERS }, pick).join('')}`;
}

export const screenshotPath = (secret: string) => `/screenshots/${secret}.jpg`;

export const isScreenshotLink = (url: string) => LINK.test(url);

/** `text` may be a screenshot's link, its file name or its bare secret. */
export const screenshotSecretIn = (text: string) => REFERENCE.exec(text)?.[1];
