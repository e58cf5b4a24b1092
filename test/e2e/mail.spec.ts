import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RecoveryService } from '../../src/modules/auth/recovery/recovery.service.js';
import { SmtpClient } from '../../src/platform/smtp/smtp-client.js';
import { createCertificate } from '../support/certificates.js';
import { startMailbox } from '../support/mailbox.js';
import { freePort } from '../support/ports.js';
import { runCommand } from '../support/processes.js';
import { useProduct } from '../support/product.js';
import { createVisitor, PASSWORD, signedInVisitor } from '../support/visitor.js';

const SECRET = 'p@ss:w/o?r#d 100%é';
const certificate = await createCertificate();

const started = [];
async function start(options) {
  started.push(await startMailbox({ certificate, password: SECRET, ...options }));
  return started.at(-1);
}
afterAll(() => Promise.all(started.map((mailbox) => mailbox.close())));

const send = (SMTP_URL) =>
  new SmtpClient({ SMTP_URL, PUBLIC_URL: 'https://games.example' }).send(
    'ada@example.com',
    'Hello',
    'Hello',
  );

describe.each([
  ['STARTTLS', false],
  ['TLS from the start', true],
])('with %s', (_name, secure) => {
  test.each([
    ['as it is', SECRET],
    ['percent-encoded', encodeURIComponent(SECRET)],
  ])('a password of special characters works %s', async (_how, written) => {
    const mailbox = await start({ secure });
    await send(mailbox.urlWith(written) + mailbox.trust);
    expect(mailbox.logins).toEqual([{ password: SECRET, overTls: true }]);
    expect(mailbox.mails).toMatchObject([
      { from: 'noreply@games.example', to: ['ada@example.com'], overTls: true },
    ]);
  });

  test('a wrong password is named, and not repeated', async () => {
    const mailbox = await start({ secure });
    await expect(send(mailbox.urlWith('hunter2') + mailbox.trust)).rejects.toThrow(
      /refused the username or password\. Check .* Not the password: \[password]\)$/,
    );
  });

  test.each([
    ['is not trusted', {}, false, 'set NODE_EXTRA_CA_CERTS'],
    ['is for another host', { altNames: [{ type: 2, value: 'a.test' }] }, true, 'another name'],
    [
      'has expired',
      { notBeforeDate: new Date('2020-01-01'), notAfterDate: new Date('2021-01-01') },
      true,
      'Renew it',
    ],
  ])('a server whose certificate %s gets no password', async (_what, options, trusted, advice) => {
    const mailbox = await start({ secure, certificate: await createCertificate(options) });
    const url = mailbox.urlWith(SECRET) + (trusted ? mailbox.trust : '');
    await expect(send(url)).rejects.toThrow(advice);
    expect([mailbox.logins, mailbox.mails]).toEqual([[], []]);
  });
});

test('a server without TLS gets the password only if the operator turns TLS off', async () => {
  const mailbox = await start({ certificate: undefined });
  for (const query of ['', '?opportunisticTLS=true']) {
    await expect(send(mailbox.urlWith(SECRET) + query)).rejects.toThrow('did not start TLS');
  }
  expect(mailbox.logins).toEqual([]);
  await send(`${mailbox.urlWith(SECRET)}?ignoreTLS=true`);
  expect(mailbox.logins).toEqual([{ password: SECRET, overTls: false }]);
});

test.each([
  ['connections', 'turned the connection away'],
  ['senders', 'refused the sender noreply@games.example. Set MAIL_FROM'],
  ['recipients', 'refused the recipient'],
  ['messages', 'refused the message'],
])('a server that refuses %s is quoted, after the cause', async (refuses, cause) => {
  const mailbox = Object.assign(await start(), { refuses });
  await expect(send(mailbox.urlWith(SECRET) + mailbox.trust)).rejects.toThrow(
    new RegExp(`^The mail server ${mailbox.host} ${cause}.*No ${refuses}`),
  );
});

test('each slip in SMTP_URL gets its own advice', async () => {
  const [starttls, implicit] = [await start(), await start({ secure: true })];
  for (const [url, advice] of [
    [starttls.url + starttls.trust, 'needs a username and password'],
    [`smtps://${starttls.host}`, 'Begin SMTP_URL with smtp://'],
    [`smtp://${implicit.host}?greetingTimeout=50`, 'begin SMTP_URL with smtps://'],
    [`smtp://127.0.0.1:${await freePort()}`, 'Check the host and port'],
    ['smtp://user:hunter2', 'SMTP_URL names no mail server'],
  ]) {
    await expect(send(url)).rejects.toThrow(advice);
  }
});

test('`mail test` sends a mail, or says what to fix, and never prints the password', async () => {
  const mailbox = await start();
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'miradock-test-'));
  const NODE_EXTRA_CA_CERTS = join(DATA_DIR, 'authority.pem');
  await writeFile(NODE_EXTRA_CA_CERTS, certificate.cert);
  const env = { DATA_DIR, SMTP_URL: mailbox.urlWith(SECRET), MAIL_FROM: 'games@example.com' };
  const results = await Promise.all([
    runCommand(['mail', 'test', 'ada@example.com'], { ...env, NODE_EXTRA_CA_CERTS }),
    runCommand(['mail', 'test', 'ada@example.com'], env),
    runCommand(['mail', 'test', 'ada'], env),
  ]);
  await rm(DATA_DIR, { recursive: true });
  expect(results).toEqual([
    {
      code: 0,
      stdout: expect.stringContaining('from games@example.com to ada@example.com'),
      stderr: '',
    },
    { code: 1, stdout: '', stderr: expect.stringMatching(/^.*set NODE_EXTRA_CA_CERTS.*\n$/) },
    { code: 1, stdout: '', stderr: expect.stringMatching(/^"ada" is not a mail address.*\n$/) },
  ]);
  expect(JSON.stringify(results)).not.toContain('p@ss');
  expect(mailbox.mails).toMatchObject([{ to: ['ada@example.com'], overTls: true }]);
});

const mailbox = await start();

describe('"Lost your password?"', () => {
  const SMTP_URL = mailbox.urlWith(SECRET) + mailbox.trust;
  const product = useProduct({ SMTP_URL, LIMIT_MAILS_PER_HOUR: '2' });
  afterEach(() => jest.restoreAllMocks());

  async function accountWith(address, { isConfirmed = true } = {}) {
    const account = await product.createAccount();
    const web = await signedInVisitor(product.url, account);
    await web.post('/app/account/mail', { current: PASSWORD, address });
    const { link } = mailbox.mails.pop();
    if (isConfirmed) await web.post(link);
    return account;
  }

  async function forget(username) {
    const page = await createVisitor(product.url).post('/account/forgotten', { username });
    // The page does not wait for the mail. Shutting down does.
    await product.app.get(RecoveryService).onModuleDestroy();
    return { answer: [page.status, page.text], mails: mailbox.mails.splice(0) };
  }
  const namesIn = ({ mails }) => mails.map(({ text }) => /for @(\S+)/.exec(text)[1]).sort();

  test('takes a mail address in any case, and mails a link that works to the stored one', async () => {
    const { username } = await accountWith('Ada@example.com');
    const { mails } = await forget(' aDA@Example.COM ');
    expect(mails).toMatchObject([{ to: ['Ada@example.com'], overTls: true }]);
    const password = 'a brand new password';
    await createVisitor(product.url).post(mails[0].link, { password });
    await signedInVisitor(product.url, { username, password });
    expect(namesIn(await forget(`@${username}`))).toEqual([username]);
  });

  test('mails each account that shares an address, within its own limit', async () => {
    const first = await accountWith('home@example.com');
    const second = await accountWith('home@example.com');
    await forget(first.username);
    expect(namesIn(await forget('home@example.com'))).toEqual([first.username, second.username]);
    expect(namesIn(await forget('home@example.com'))).toEqual([second.username]);
  });

  test('gives the same answer, and no mail, for an address that no account has confirmed', async () => {
    await accountWith('kit@example.com');
    await accountWith('sam@example.com', { isConfirmed: false });
    const { answer } = await forget('kit@example.com');
    const logged = jest.spyOn(product.logger, 'error');
    for (const typed of ['sam@example.com', '%@example.com', 'k_t@example.com', 'kit\0@a.com']) {
      expect(await forget(typed)).toEqual({ answer, mails: [] });
    }
    expect(logged).not.toHaveBeenCalled();
  });

  test('a refused sign-in to the mail server is explained in the log, without the password', async () => {
    const other = await start({ password: 'changed since' });
    const logged = jest.spyOn(product.logger, 'error').mockImplementation(() => undefined);
    product.settings.SMTP_URL = other.urlWith(SECRET) + other.trust;
    const { answer } = await forget('kit@example.com');
    product.settings.SMTP_URL = SMTP_URL;
    expect(answer).toEqual([500, expect.stringContaining('The mail could not be sent')]);
    const log = JSON.stringify(logged.mock.calls);
    expect(log).toContain('refused the username or password');
    expect(log + answer[1]).not.toContain('p@ss');
  });
});
