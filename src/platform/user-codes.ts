/** No vowels, so a code spells nothing, and no digits to mistake for letters. */
const ALPHABET = 'BCDFGHJKLMNPQRSTVWXZ';

/** Eight letters, such as `BDWP-HQPK`, from the first eight of some random bytes. */
export function userCodeFrom(bytes: Buffer): string {
  let rest = bytes.readBigUInt64BE();
  const letters = Array.from({ length: 8 }, () => {
    const letter = ALPHABET.charAt(Number(rest % 20n));
    rest /= 20n;
    return letter;
  }).join('');
  return `${letters.slice(0, 4)}-${letters.slice(4)}`;
}

/** The letters alone, however they were typed or pasted. */
export const lettersOf = (typed: string) =>
  typed
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^A-Z]/g, '');
