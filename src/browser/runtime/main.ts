import { hidePass } from '../frame-pass.js';
import type { BootData } from '../messages.js';
import { keepAutofocus } from './autofocus.js';
import { requestNewFrame, takeBootData } from './boot.js';
import { offerDownloads } from './downloads.js';
import { forwardFailedLoads } from './failed-loads.js';
import { reportFrameRate } from './frame-rate.js';
import { GameAudio } from './game-audio.js';
import { HostLink } from './host-link.js';
import { reportLoadProgress } from './load-progress.js';
import { guardNavigation } from './navigation.js';
import { reportNeededWidth } from './needed-width.js';
import { linkOwnFiles } from './own-files.js';
import { reportPlayerInput } from './player-input.js';
import { keepScrollKeys } from './scroll-keys.js';
import { SdkEvents } from './sdk-events.js';
import { createSdk } from './sdk.js';
import { borrowShims, installShims } from './shims.js';
import { forwardUncaughtErrors } from './uncaught-errors.js';

function start(boot: BootData): void {
  hidePass();
  const host = new HostLink();
  const audio = new GameAudio(boot.muted);
  host.on('muted', ({ muted }) => {
    audio.setMuted(muted);
  });
  installShims(boot, host);
  reportLoadProgress(host);
  linkOwnFiles();
  forwardUncaughtErrors(host);
  forwardFailedLoads(host);
  reportFrameRate(host);
  offerDownloads(host);
  guardNavigation();
  keepAutofocus();
  if (window.parent !== window.top) keepScrollKeys();
  reportNeededWidth(host);
  reportPlayerInput(host);
  window.MiraDock = createSdk(host, new SdkEvents(host, boot.muted), boot.maySnapshot);
}

// Remove the runtime's script element, because Games find their own code with
// `document.scripts[0]`.
document.currentScript?.remove();

const boot = takeBootData();
if (boot) start(boot);
else if (borrowShims()) linkOwnFiles();
else requestNewFrame();
