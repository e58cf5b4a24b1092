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
  ended: part('ended'),
  endedReason: part('ended-reason'),
  signInReason: part('sign-in-reason'),
  likeButton: part('like'),
  likeCount: part('like-count'),
  boards: part('boards'),
  boardChoice: part('board-choice') as HTMLSelectElement,
  boardRows: part('board-rows'),
  boardNote: part('board-note'),
  guestScore: part('guest-score'),
  ownReports: part('own-reports'),
  ownReportList: part('own-report-list'),
  reportButton: part('report-open'),
  report: part('report'),
  reportForm: part('report-form') as HTMLFormElement,
  reportCategory: part('report-category') as HTMLSelectElement,
  reportText: part('report-text') as HTMLTextAreaElement,
  reportErrors: part('report-errors'),
  reportProblem: part('report-problem'),
  reportSend: part('report-send') as HTMLButtonElement,
  reportCancel: part('report-cancel'),
  reportDone: part('report-done'),
  reportOutcome: part('report-outcome'),
  reportClose: part('report-close'),
};
