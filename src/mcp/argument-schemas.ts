import { z } from 'zod/v3';
import { characterCount, isStorable } from '../platform/text.js';

interface Length {
  min?: number;
  max: number;
}

/** JSON Schema keywords for rules that zod cannot state itself, by the schema's definition. */
export const extraKeywords = new WeakMap<z.ZodTypeDef, object>();

/** Any string. zod's own `max` counts UTF-16 units, and would refuse emoji that fit the schema. */
export function anyText({ min, max }: Length) {
  const base = z.string();
  extraKeywords.set(base._def, { ...(min && { minLength: min }), maxLength: max });
  return base.superRefine((value, context) => {
    const length = value.length > max || min ? characterCount(value) : value.length;
    if (length > max) {
      context.addIssue({
        code: 'custom',
        message: `Has ${length} characters; shorten it to ${max}`,
      });
    } else if (min && length < min) {
      context.addIssue({ code: 'custom', message: `Needs at least ${min} character(s)` });
    }
  });
}

export const NOT_STORABLE = 'Holds a NUL (U+0000) or half of a surrogate pair; remove it';

/** Text that is stored as it is given. */
export function text(length: Length) {
  return anyText(length).refine(isStorable, NOT_STORABLE);
}

/** A name or title: stored without the space around it, and never blank. */
export function label(max: number) {
  return text({ min: 1, max })
    .refine((value) => value === '' || value.trim() !== '', 'Is blank; write something')
    .transform((value) => value.trim());
}

/** A name that a Creator picks for a Game's code to use. */
export function identifier() {
  return z
    .string()
    .regex(/^[a-z0-9_-]{1,64}$/, 'Must be 1 to 64 lower-case letters, digits, _ and -');
}

/** Refuses a list in which two items have the same `key`. */
export function withUnique<Item extends z.AnyZodObject>(
  key: string & keyof z.output<Item>,
  list: z.ZodArray<Item>,
) {
  return list.superRefine((items, context) => {
    const seen = new Set<unknown>();
    for (const [index, item] of items.entries()) {
      if (seen.has(item[key])) {
        const message = 'Is in the list twice; give each item its own';
        context.addIssue({ code: 'custom', path: [index, key], message });
      }
      seen.add(item[key]);
    }
  });
}

const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;
/** Also takes the URL-safe alphabet, which Node decodes just as well. */
const ANY_BASE64 = /^[\w+/-]+={0,2}$/;

/**
 * A file in base64. `maxLength` is only listed in the schema: the tool must check the size itself.
 * `referenceIn` recognizes text that names a file instead, and what it returns becomes the value.
 */
export function base64File(maxLength: number, referenceIn?: (given: string) => string | undefined) {
  const base = z.string();
  extraKeywords.set(base._def, { maxLength, pattern: BASE64.source });
  return base.transform((given, context) => {
    const reference = referenceIn?.(given);
    if (reference !== undefined) return reference;
    const bytes = Buffer.from(given, 'base64');
    // On megabytes, encoding the bytes again is several times quicker than matching the pattern.
    if (bytes.toString('base64') === given) return bytes;
    // The `base64` command breaks its lines, and a canvas gives a data: URL.
    const bare = given.replace(/\s+/g, '').replace(/^data:[^,]*,/, '');
    if (ANY_BASE64.test(bare)) return Buffer.from(bare, 'base64');
    context.addIssue({ code: 'custom', message: "Must be the file's bytes in base64" });
    return z.NEVER;
  });
}

const UUID =
  /^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}|00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff)$/;

export function uuid() {
  const base = z.string().regex(UUID, 'Must be a UUID, as an earlier result gave it');
  extraKeywords.set(base._def, { format: 'uuid' });
  return base.transform((value) => value.toLowerCase());
}

export function anyObject() {
  const base = z.record(z.unknown());
  extraKeywords.set(base._def, { propertyNames: { type: 'string' }, additionalProperties: {} });
  // Wrapped, because `describe` copies the outermost definition, and the copy would have no keywords.
  return base.readonly();
}

export const pageArgument = z
  .number()
  .int()
  .min(1)
  .max(100_000)
  .default(1)
  .describe('The nextPage of the last result.');

export const nextPageOutput = z.number().nullable().describe('null on the last page.');
