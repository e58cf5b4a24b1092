/** For class-transformer's `@Transform`. What is not text is left for a validator to refuse. */
export const trimmed = ({ value }: { value: unknown }) =>
  typeof value === 'string' ? value.trim() : value;
