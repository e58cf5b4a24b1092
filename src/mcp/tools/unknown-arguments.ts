import { distance } from 'fastest-levenshtein';
import { quote } from '../../platform/text.js';

const ACTOR =
  /^((as|acting)?(user|creator|owner|account|actor)(id|uuid|name)?|authorid|createdby|onbehalfof|actas)$/;

/** One spelling for every case style: `user_id`, `userId` and `USER-ID` are the same name. */
const fold = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Why an argument that the tool does not take cannot just be ignored, if there is a reason. */
export function objectionTo(name: string, known: string[], given: object): string | undefined {
  const folded = fold(name);
  if (ACTOR.test(folded)) {
    return `${quote(name)} is not allowed: a tool always acts as the account behind the credential. Remove it`;
  }
  const meant =
    known.find((candidate) => folded === fold(candidate)) ??
    known.find((candidate) => isTypo(folded, fold(candidate))) ??
    known.find((candidate) => !(candidate in given) && isVariant(folded, fold(candidate)));
  return meant && `${quote(name)} is not an argument of this tool; did you mean "${meant}"?`;
}

function isTypo(name: string, candidate: string): boolean {
  if (Math.abs(name.length - candidate.length) > 2) return false;
  const letters = (word: string) => word.split('').sort().join('');
  const slips = candidate.length > 6 ? 2 : 1;
  return distance(name, candidate) <= slips || letters(name) === letters(candidate);
}

/** `staging` or `isStaged` for `stage`, `tags` for `genreTags`. */
function isVariant(name: string, candidate: string): boolean {
  return (
    name.includes(candidate.replace(/e$/, '')) || (name.length >= 4 && candidate.includes(name))
  );
}
