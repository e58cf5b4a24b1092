import type { Offer } from '../../../browser/player-api.js';
import { formatCents } from '../money.js';
import type { Sku } from './sku.entity.js';

/** A SKU as a Game sees it. */
export function toOffer({ sku, name, description, kind, priceCents }: Sku): Offer {
  return { sku, name, description, kind, priceCents, price: formatCents(priceCents) };
}
