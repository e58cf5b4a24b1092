import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { Length } from 'class-validator';
import { toStorable } from '../../platform/text.js';

/** Browsers send each line break of a form as CR LF. */
export const withPlainBreaks = (text: string) => text.replace(/\r\n?/g, '\n');

/** A required field of a form, of at most `longest` characters, fit to store. */
export const TypedText = (name: string, longest: number, shortest = 1): PropertyDecorator =>
  applyDecorators(
    Transform(({ value }: { value: unknown }) =>
      typeof value === 'string' ? toStorable(withPlainBreaks(value).trim()) : value,
    ),
    Length(shortest, longest, {
      message: `Write ${name} in ${shortest} to ${longest} characters.`,
    }),
  );
