// A backup is a gzip of JSON lines: a header, each table's rows in batches, and an end. It is a
// stored format, so every later release reads this one.

export const FORMAT = 'miradock-backup-1';

export interface Header {
  format: typeof FORMAT;
  /** The schema that the rows have. A restore builds that one, fills it, and migrates on. */
  migrations: string[];
}

export interface Batch {
  table: string;
  columns: string[];
  /** Each value in PostgreSQL's own text form. */
  rows: (string | null)[][];
}

export interface End {
  sequences: { name: string; value: string }[];
}
