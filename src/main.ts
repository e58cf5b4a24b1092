#!/usr/bin/env node
import 'reflect-metadata';
import { Argument, Option, program } from 'commander';
import type { CheckPaymentsOptions } from './app/commands/check-payments.js';
import type { PlaytestOptions } from './app/commands/playtest.js';
import type { PublishOptions } from './app/commands/publish.js';
import { AppError, StartupError } from './platform/errors.js';
import { PACKAGE_VERSION } from './platform/package.js';

// Loaded on demand, so that `--help` and short commands do not pay for the whole server.
const roles = () => import('./app/commands/roles.js');
const administration = () => import('./app/commands/administration.js');
const backups = () => import('./app/commands/backups.js');
const failedJobs = () => import('./app/commands/jobs.js');

program
  .name('miradock')
  .description('Hosts web games that agents publish over MCP. Settings come from the environment.')
  .version(PACKAGE_VERSION);

program
  .command('serve')
  .description('migrate, then run the API and the worker in one process')
  .action(async () => (await roles()).serve());
program
  .command('api')
  .description('serve HTTP only')
  .action(async () => (await roles()).api());
program
  .command('worker')
  .description('run background jobs only')
  .option('--playtests-only', 'leave images and scheduled jobs to other workers')
  .action(async (options: object) => (await roles()).worker(options));
program
  .command('migrate')
  .description('bring the database schema up to date')
  .action(async () => (await administration()).migrateDatabase());
program
  .command('backup <file>')
  .description('write all stored data to a new file')
  .action(async (path: string) => (await backups()).backUp(path));
program
  .command('restore <file>')
  .description('fill an empty database from a backup')
  .action(async (path: string) => (await backups()).restore(path));

program
  .command('blobs')
  .description('see to stored pages, files and images')
  .command('move')
  .description('move them all to one store, while the site runs')
  .addArgument(new Argument('<store>').choices(['s3', 'postgres']))
  .action(async (store: 's3' | 'postgres') =>
    (await import('./app/commands/blobs.js')).moveBlobsTo(store),
  );

const jobs = program.command('jobs').description('see to background jobs');
jobs
  .command('failed')
  .description('list the jobs that have failed, and why')
  .action(async () => (await failedJobs()).listFailedJobs());
jobs
  .command('retry [names...]')
  .description('queue failed jobs again; by default all')
  .action(async (names: string[]) => (await failedJobs()).retryJobs(names));

program
  .command('mail')
  .description('check the mail settings')
  .command('test <address>')
  .description('send a test mail, or say why it cannot be sent')
  .action(async (address: string) =>
    (await import('./app/commands/mail.js')).sendTestMail(address),
  );

const urlOption = new Option('--url <url>', "the server's address")
  .env('MIRADOCK_URL')
  .default('http://127.0.0.1:3000');
const tokenOption = new Option('--token <token>', 'a write token').env('MIRADOCK_TOKEN');

program
  .command('validate <paths...>')
  .description('check HTML files, folders or zips offline, and exit with 1 if any has an error')
  .action(async (paths: string[]) =>
    (await import('./app/commands/validate.js')).validateFiles(paths),
  );
program
  .command('playtest [path]')
  .description('play an HTML file, a folder, a zip or a stored Game, and exit with 1 on a problem')
  .option('--script <file>', 'JSON: a list of steps, or the arguments of playtest_game')
  .addOption(urlOption)
  .addOption(tokenOption)
  .option('--slug <slug>', 'a Game on the server; with a page, it lends its files, boards and SKUs')
  .option('--staged', "the Game's staged version")
  .option('--screenshots <folder>', 'write the screenshots there')
  .option('--json', 'print the whole result')
  .option('--strict', 'exit with 1 on a warning too')
  .action(async (path: string | undefined, options: PlaytestOptions) =>
    (await import('./app/commands/playtest.js')).playtestFile(path, options),
  );
program
  .command('publish <path>')
  .description('create or update a Game from an HTML file, a folder or a zip')
  .addOption(urlOption)
  .addOption(tokenOption)
  .option('--slug <slug>', 'which Game; by default from the path')
  .option('--title <title>', "by default a new Game takes the page's <title>")
  .addOption(new Option('--publish', 'release a draft').conflicts(['draft', 'stage']))
  .addOption(new Option('--draft', 'keep the Game from players').conflicts('stage'))
  .option('--stage', 'stage the change instead of making it live')
  .action(async (path: string, options: PublishOptions) =>
    (await import('./app/commands/publish.js')).publishFile(path, options),
  );

program
  .command('stripe')
  .description('see to payments')
  .command('check [game]')
  .description('check a test-mode set-up, with a trial purchase in the Game with this slug')
  .option('--forwarded', 'events come through `stripe listen`, so look for no endpoint')
  .option('--wait <seconds>', 'how long to wait for you to pay', '600')
  .action(async (slug: string | undefined, options: CheckPaymentsOptions) =>
    (await import('./app/commands/check-payments.js')).checkPayments(slug, options),
  );

const user = program.command('user').description('manage accounts');
user
  .command('create <name>')
  .description('make an account')
  .option('--password <password>', 'made up and printed if left out')
  .option('--admin', 'make it an admin')
  .action(async (name: string, options: object) =>
    (await administration()).createUser(name, options),
  );
user
  .command('password <name>')
  .description("replace an account's password")
  .option('--password <password>', 'made up and printed if left out')
  .action(async (name: string, options: object) =>
    (await administration()).resetPassword(name, options),
  );
user
  .command('suspend <name>')
  .description("stop an account's sign-ins, tokens and Games")
  .option('--reason <text>', 'for the audit log', '')
  .action(async (name: string, { reason }: { reason: string }) =>
    (await administration()).suspendUser(name, reason),
  );
user
  .command('restore <name>')
  .description('lift a suspension')
  .action(async (name: string) => (await administration()).restoreUser(name));

program
  .command('token')
  .description('manage MCP tokens')
  .command('create <name>')
  .description('print a new write token for the account with this username')
  .option('--read', 'make it a read token')
  .action(async (name: string, options: object) =>
    (await administration()).createToken(name, options),
  );

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof StartupError || error instanceof AppError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
