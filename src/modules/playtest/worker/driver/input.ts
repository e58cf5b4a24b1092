import { keyNamed } from '../../keys.js';
import type { PlayerPlan } from '../../playtest-task.js';
import type { Tab } from './tab.js';
import type { Timeline } from './timeline.js';

const MS_PER_CHARACTER = 20;
const MOVES_IN_A_DRAG = 8;

export interface Point {
  x: number;
  y: number;
}

/** A player's keyboard, and their mouse or finger. The browser takes these for real input. */
export class Input {
  constructor(
    private readonly tab: Tab,
    private readonly timeline: Timeline,
    private readonly viewport: PlayerPlan['viewport'],
    private readonly isFast = false,
  ) {}

  key(direction: 'down' | 'up', name = ''): Promise<void> {
    return this.tab.page.keyboard[direction](keyNamed(name) ?? '');
  }

  async press(name: string | undefined, ms: number): Promise<void> {
    await this.key('down', name);
    await this.timeline.pass(ms);
    await this.key('up', name);
  }

  async type(text: string): Promise<void> {
    for (const character of text) {
      await this.tab.page.keyboard.type(character);
      await this.timeline.pass(MS_PER_CHARACTER);
    }
  }

  async hover({ x, y }: Point): Promise<void> {
    await this.tab.page.mouse.move(x, y);
  }

  /** Presses at `from` for `ms`. With `to`, it moves there meanwhile. */
  async stroke(from: Point, ms: number, to?: Point): Promise<void> {
    await this.pointer('touchStart', from);
    const moves = to ? MOVES_IN_A_DRAG : 1;
    const start = this.timeline.now;
    for (let move = 1; move <= moves; move++) {
      const share = move / moves;
      await this.timeline.pass(Math.max(0, start + share * ms - this.timeline.now));
      const between = (axis: keyof Point) => from[axis] + share * ((to ?? from)[axis] - from[axis]);
      if (to) await this.pointer('touchMove', { x: between('x'), y: between('y') });
    }
    await this.pointer('touchEnd', to ?? from);
  }

  private async pointer(type: 'touchStart' | 'touchMove' | 'touchEnd', point: Point) {
    const {
      cdp,
      page: { mouse },
    } = this.tab;
    if (this.viewport.touch) {
      const touchPoints = type === 'touchEnd' ? [] : [point];
      await cdp.send('Input.dispatchTouchEvent', { type, touchPoints });
      // A tap's click comes after the touch itself has been answered.
      if (type === 'touchEnd' || this.isFast) await this.tab.flushInput();
    } else if (type === 'touchEnd') {
      await mouse.up();
    } else {
      await mouse.move(point.x, point.y);
      if (type === 'touchStart') await mouse.down();
    }
  }
}
