import type { HandlersFor } from '../../host/calls.js';
import type { PlaytestPageData } from '../../playtest-protocol.js';
import { SdkError } from '../../sdk-error.js';
import { assertSignedIn } from './player.js';

/** A store in which a signed-in player's every purchase succeeds at once. */
export function mockStore({
  offers,
  entitlements,
  player,
}: PlaytestPageData): HandlersFor<'store'> {
  // HTML with no Game has no SKUs to give a kind. One that is held several times is a consumable.
  const held = [...new Set([...offers.map(({ sku }) => sku), ...entitlements])].map((sku) => {
    const quantity = entitlements.filter((one) => one === sku).length;
    const kind = offers.find((offer) => offer.sku === sku)?.kind;
    return { sku, kind: kind ?? (quantity > 1 ? 'consumable' : 'item'), quantity };
  });
  const spentKeys = new Set<string>();
  function holdingOf(sku: unknown) {
    const holding = held.find((known) => known.sku === sku);
    if (holding) return holding;
    throw new SdkError('not_found', 'This Game has no such SKU. Define it with set_game_skus.');
  }
  return {
    'store.list': () => offers,
    'store.entitlements': () => held.filter(({ quantity }) => quantity > 0),
    'store.purchase'([sku]) {
      const holding = holdingOf(sku);
      assertSignedIn(player);
      holding.quantity =
        holding.kind === 'item' || holding.kind === 'access' ? 1 : holding.quantity + 1;
      return holding;
    },
    'store.consume'([sku, key]) {
      const holding = holdingOf(sku);
      if (holding.kind !== 'consumable' || typeof key !== 'string') {
        throw new SdkError('invalid_argument', "store.consume takes a consumable's SKU and a key.");
      }
      if (spentKeys.has(`${holding.sku} ${key}`))
        return { quantity: holding.quantity, repeated: true };
      if (holding.quantity === 0) throw new SdkError('none_left', 'The player has none to spend.');
      spentKeys.add(`${holding.sku} ${key}`);
      return { quantity: --holding.quantity, repeated: false };
    },
  };
}
