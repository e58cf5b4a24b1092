import { AsyncLocalStorage } from 'node:async_hooks';

const current = new AsyncLocalStorage<string | undefined>();

/** Whatever `work` logs or queues carries this id. */
export function withRequestId<Result>(id: string | undefined, work: () => Result): Result {
  return current.run(id, work);
}

export const currentRequestId = () => current.getStore();
