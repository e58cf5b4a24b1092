// Prints the URL of a throwaway PostgreSQL server, which lives until this process is told to stop.
import { startPostgres } from './postgres.js';

const postgres = await startPostgres('-c max_connections=200 -c fsync=off');
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => postgres.remove().then(() => process.exit()));
setInterval(() => undefined, 60_000);
console.log(postgres.urlOf('postgres'));
