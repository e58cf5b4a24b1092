function part(name: string): HTMLElement {
  const element = document.getElementById(`play-${name}`);
  if (!element) throw new Error(`The play page has no #play-${name}.`);
  return element;
}

/** The elements of src/web/play/ that the script drives. */
export const page = {
  root: part('root'),
  stage: part('stage'),
  screen: part('screen'),
  loading: part('loading'),
  stopped: part('stopped'),
  unsaved: part('unsaved'),
  paused: part('paused'),
  resumeButton: part('resume'),
  signIn: part('sign-in'),
  stayGuestButton: part('stay-guest'),
  pauseButton: part('pause'),
  muteButton: part('mute'),
  fullscreenButton: part('fullscreen'),
  exitFullscreenButton: part('exit-fullscreen'),
  aboutButton: part('about-toggle'),
  about: part('about'),
};
