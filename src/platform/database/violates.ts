import { QueryFailedError } from 'typeorm';

/** Whether a query failed on the named constraint or unique index. */
export function violates(error: unknown, constraint: string): boolean {
  if (!(error instanceof QueryFailedError)) return false;
  return (error.driverError as { constraint?: string }).constraint === constraint;
}

/** Whether PostgreSQL ended this transaction to let another one go on. */
function isDeadlock(error: unknown): boolean {
  if (!(error instanceof QueryFailedError)) return false;
  return (error.driverError as { code?: string }).code === '40P01';
}

/** Whether a write referred to a row that no longer exists. */
export function lacksReferencedRow(error: unknown): error is Error {
  if (!(error instanceof QueryFailedError)) return false;
  return (error.driverError as { code?: string }).code === '23503';
}

/** For a transaction, or a lone statement, that locks several rows. A deletion may lock them in another order. */
export async function retryDeadlock<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!isDeadlock(error)) throw error;
    return work();
  }
}
