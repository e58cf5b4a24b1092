import { PASSWORD } from './visitor.js';
import { until } from './waiting.js';

/** One browser tab on a play page. */
export class PlayTab {
  /** Uncaught errors, from the page and from the Game. */
  errors = [];

  constructor(
    readonly page,
    private readonly site,
    readonly outsideRequests,
  ) {
    page.on('pageerror', (error) => this.errors.push(error.message));
  }

  /** Locators in the Game. They follow it across its reloads, each of which makes a new frame. */
  get game() {
    return this.page.frameLocator('iframe');
  }

  async goto(url) {
    await this.page.goto(url);
    await this.loaded();
  }

  async loaded() {
    await this.page.locator('#play-loading').waitFor({ state: 'attached' });
    await this.page.locator('#play-loading').waitFor({ state: 'hidden' });
  }

  /** Waits until the Game's `<output>` holds exactly this text. */
  async shows(text) {
    const output = this.game.locator('output');
    try {
      await output.and(this.game.getByText(text, { exact: true })).waitFor({ state: 'attached' });
    } catch (cause) {
      const actual = JSON.stringify(await output.allTextContents());
      throw new Error(`The Game shows ${actual}, not "${text}". ${this.errors}`, { cause });
    }
  }

  async evaluate(code, argument) {
    const element = await this.page.locator('iframe').elementHandle();
    return (await element.contentFrame()).evaluate(code, argument);
  }

  /** The page reports whenever its visibility changes, which spares the wait for its timer. */
  async sendHeartbeat() {
    await until(() =>
      Promise.all([
        this.page.waitForResponse('**/api/play/time', { timeout: 1000 }),
        this.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange'))),
      ]).catch(() => false),
    );
  }

  documentUrl() {
    return this.page.locator('iframe').getAttribute('src');
  }

  async newTab(url) {
    const tab = new PlayTab(await this.page.context().newPage(), this.site, this.outsideRequests);
    await tab.goto(url);
    return tab;
  }

  async signIn(nextUrl, account?) {
    const { pathname, search } = new URL(nextUrl);
    await this.page.goto(`${this.site.url}/login?next=${encodeURIComponent(pathname + search)}`);
    await this.submitSignIn(nextUrl, account);
  }

  async enterPassword(account = this.site.owner) {
    await this.page.getByLabel('Username').fill(account.username);
    await this.page.getByLabel('Password').fill(PASSWORD);
    await this.page.keyboard.press('Enter');
  }

  async submitSignIn(nextUrl, account?) {
    await this.enterPassword(account);
    await this.page.waitForURL((url) => url.href === nextUrl);
    await this.loaded();
  }
}
