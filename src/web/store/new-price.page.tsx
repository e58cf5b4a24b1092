import type { Account } from '../../modules/accounts/account.entity.js';
import type { Order } from '../../modules/store/ledger/checkout.service.js';
import { formatCents } from '../../modules/store/money.js';
import { SmallPage } from '../layout/small-page.js';

interface Props {
  account: Account;
  playPath: string;
  /** A query to keep until the Game opens. */
  passedOn: string;
  /** With the new price. */
  order: Order;
  message: string;
}

/** Asks again when the price has changed since the paywall was loaded. */
export function NewPricePage({ account, playPath, passedOn, order, message }: Props) {
  return (
    <SmallPage title="Check the price" account={account} action={`${playPath}/checkout${passedOn}`}>
      <p>{message}</p>
      <input type="hidden" name="sku" value={order.sku} />
      <input type="hidden" name="priceCents" value={order.priceCents} />
      <button class="button">Buy for {formatCents(order.priceCents)}</button>
      <a href={playPath + passedOn}>Back to the Game</a>
    </SmallPage>
  );
}
