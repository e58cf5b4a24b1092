import type { Account } from '../../modules/accounts/account.entity.js';
import { Layout } from '../layout/layout.js';

const HEADINGS: Partial<Record<number, string>> = {
  403: 'Not allowed',
  404: 'Nothing here',
  429: 'Too many tries',
  500: 'Something broke',
};

interface Props {
  status: number;
  message: string;
  account: Account | null;
  next: string | undefined;
}

export function ErrorPage({ status, message, account, next }: Props) {
  const heading = HEADINGS[status] ?? 'That did not work';
  return (
    <Layout title={heading} account={account} next={next}>
      <main class="page narrow centred">
        <p class="status-code">{status}</p>
        <h1>{heading}</h1>
        <p>{message}</p>
        <a class="button" href="/">
          Go to the home page
        </a>
      </main>
    </Layout>
  );
}
