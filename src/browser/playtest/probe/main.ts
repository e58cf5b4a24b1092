import { BOOT_PREFIX } from '../../messages.js';
import type { Conditions, Probe, ProbeMessage } from '../../playtest-protocol.js';
import { takeBinding } from '../binding.js';
import { realFrame } from '../natives.js';
import { showLoggedObjects } from './console.js';
import { setDate } from './date.js';
import { FastClock } from './fast-clock.js';
import { findByText } from './find-by-text.js';
import { JobRunner } from './job-runner.js';
import { measureLayout, visibleCuts } from './layout.js';
import { PageSync } from './page-sync.js';
import { seedRandom } from './random.js';
import { RealClock } from './real-clock.js';
import { revealSilencedErrors } from './silenced-errors.js';
import { reportIfLong, watchFeatures, watchFirstPicture, watchLongTasks } from './watch.js';

// Runs in the Game's frame before anything else. It has the Game's powers and no more, and the Game
// can tamper with it, so the driver trusts nothing that it says.

function start({ isFast, date, seed }: Conditions, report: (message: ProbeMessage) => void): void {
  const page = new PageSync();
  const clock = isFast
    ? new FastClock(page, reportIfLong.bind(undefined, report))
    : new RealClock();
  if (date !== undefined) setDate(date);
  if (seed !== undefined) seedRandom(seed);
  showLoggedObjects();
  revealSilencedErrors();
  watchFeatures(report);
  watchFirstPicture(report);
  if (!isFast) watchLongTasks(report);

  const jobs = new JobRunner(clock, page, report);
  const probe: Probe = {
    run: jobs.run.bind(jobs),
    operand: jobs.noteOperand.bind(jobs),
    async flushInput() {
      await realFrame();
      await realFrame();
    },
    layout: measureLayout,
    cuts: visibleCuts,
    find: findByText,
  };
  Object.defineProperty(window, '__playtest', { value: probe });
  page.watchNextChannel();
  report({ type: 'started' });
}

if (window !== window.top) {
  const report = takeBinding();
  if (location.protocol === 'https:' && window.name.startsWith(BOOT_PREFIX)) {
    const boot = JSON.parse(window.name.slice(BOOT_PREFIX.length)) as { conditions: Conditions };
    start(boot.conditions, report);
  }
}
