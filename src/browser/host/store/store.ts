import type { PlayConfig } from '../../play-config.js';
import type { Entitlement, Offer } from '../../player-api.js';
import { SdkError } from '../../sdk-error.js';
import type { HandlersFor } from '../calls.js';
import type { Pause } from '../pause.js';
import type { Server } from '../server.js';
import type { SignInPrompt } from '../sign-in-prompt.js';
import { PurchasePrompt, type PurchaseOptions } from './purchase-prompt.js';
import { TipButton } from './tip-button.js';

/** The SDK's store calls, and the page's own Tip button. Arguments come from the Game. */
export class Store {
  readonly handlers: HandlersFor<'store' | 'tip'> = {
    'store.list': () => this.list(),
    'store.purchase': (args) => this.purchase(args),
    'store.entitlements': () => this.entitlements(),
    'store.consume': (args) => this.consume(args),
    tip: () => this.tip(),
  };

  private readonly prompt: PurchasePrompt;
  private readonly tipButton: TipButton;

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly signIn: SignInPrompt,
    pause: Pause,
  ) {
    const isTest = config.preview !== null;
    this.prompt = new PurchasePrompt(server, isTest, pause);
    this.tipButton = new TipButton(isTest, () => this.tip());
  }

  private async list(): Promise<Offer[]> {
    return (await this.server.call('store/offers', {})).skus;
  }

  private async entitlements(): Promise<Entitlement[]> {
    return (await this.server.call('store/entitlements', {})).entitlements;
  }

  private async purchase([sku]: unknown[]): Promise<Entitlement> {
    const code = textOf(sku, 'sku');
    const held = async () =>
      (await this.entitlements()).find((entitlement) => entitlement.sku === code);
    const [before, offers] = await Promise.all([held(), this.list()]);
    if (before?.kind === 'item' || before?.kind === 'access') return before;
    const offer = offers.find((candidate) => candidate.sku === code);
    if (!offer) {
      throw new SdkError(
        'not_found',
        'That SKU is not on sale. MiraDock.store.list() has those that are.',
      );
    }
    await this.sell({
      title: offer.name,
      text: offer.description ?? `For ${this.config.title}`,
      offers: [offer],
      reload: async () => (await this.list()).filter((candidate) => candidate.sku === code),
      label: ({ price }) => `Buy for ${price}`,
    });
    // The player has paid, so the call must succeed even if the entitlement cannot be read back.
    const expected = { sku: code, kind: offer.kind, quantity: (before?.quantity ?? 0) + 1 };
    return (await held().catch(() => undefined)) ?? expected;
  }

  private async consume([sku, key]: unknown[]): Promise<MiraDock.Consumption> {
    const { outcome, quantity } = await this.server.call('store/consume', {
      sku: textOf(sku, 'sku'),
      idempotencyKey: textOf(key, 'idempotencyKey'),
    });
    if (outcome === 'none-left') throw new SdkError('none_left', 'The player has none to spend.');
    return { quantity, repeated: outcome === 'repeated' };
  }

  private tip(): Promise<void> {
    return this.tipButton.follow(this.sellTip());
  }

  private async sellTip(): Promise<void> {
    const load = async () => (await this.server.call('store/offers', {})).tips;
    const tips = await load();
    if (tips.length === 0) throw new SdkError('unavailable', 'This Game takes no tips.');
    await this.sell({
      title: 'Leave a tip',
      text: `Thank the Creator of ${this.config.title}.`,
      offers: tips,
      reload: load,
      label: ({ price }) => price,
    });
  }

  private async sell(options: PurchaseOptions): Promise<void> {
    if (this.config.player.isGuest) return this.signIn.require('Sign in to buy or tip.');
    if (this.prompt.isOpen) {
      throw new SdkError('unavailable', 'Another purchase is open. Wait for it to end.');
    }
    const status = await this.prompt.ask(options);
    if (status === 'cancelled') throw new SdkError('cancelled', 'The player did not pay.');
    if (status !== 'paid') {
      throw new SdkError(
        'pending',
        'The payment is not settled. If it clears, entitlements() will show it.',
      );
    }
  }
}

function textOf(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw new SdkError('invalid_argument', `${name} must be a string.`);
}
