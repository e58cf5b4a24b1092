import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsBoolean, IsInt, Matches, Max, Min, ValidateBy } from 'class-validator';

const fromText = (convert: (text: string) => unknown) =>
  Transform(({ value }: { value: string }) => convert(value));

export function WholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): PropertyDecorator {
  const range = max === Number.MAX_SAFE_INTEGER ? `at least ${min}` : `from ${min} to ${max}`;
  const options = { message: `$property must be a whole number, ${range}` };
  return applyDecorators(fromText(Number), IsInt(options), Min(min, options), Max(max, options));
}

const SWITCH_WORDS = new Map([
  ['true', true],
  ['false', false],
]);

export function Switch(): PropertyDecorator {
  return applyDecorators(
    fromText((text) => SWITCH_WORDS.get(text.toLowerCase()) ?? text),
    IsBoolean({ message: '$property must be true or false' }),
  );
}

const itemsOf = (text: string) =>
  text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);

export function OriginList(): PropertyDecorator {
  return applyDecorators(
    fromText((text) => itemsOf(text).map((origin) => origin.replace(/\/$/, ''))),
    Matches(/^(\*|[a-z][a-z0-9+.-]*:\/\/[^/?#*]+)$/, {
      each: true,
      message:
        '$property must be *, or origins with commas between them, such as https://app.example.com',
    }),
  );
}

export function HostList(): PropertyDecorator {
  return applyDecorators(
    fromText(itemsOf),
    Matches(/^[a-z0-9-]+(\.[a-z0-9-]+)*(:\d+)?$/, {
      each: true,
      message: '$property must be host names with commas between them, such as unpkg.com,esm.sh',
    }),
  );
}

export function Satisfies(test: (text: string) => boolean, expected: string): PropertyDecorator {
  return ValidateBy(
    {
      name: 'satisfies',
      validator: { validate: (value) => value === undefined || test(`${value}`) },
    },
    { message: `$property must be ${expected}` },
  );
}
