/** Classes 08, 53 and 57 are PostgreSQL's for a lost connection, a lack of room, a timeout and a shutdown. */
const CODES = /^((08|53|57)\w{3}|25P03|ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN)$/;
/** The driver and TypeORM give these no code. */
const MESSAGES =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection error|Query runner already released|Database connection provided by a query runner was already released)/;

/** Whether the database was away or too slow, so that the same query may work in a moment. */
export function isOutage(error: unknown): error is Error {
  if (!(error instanceof Object)) return false;
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CODES.test(code) || MESSAGES.test(message);
}
