import type { NotesState, Release } from './release.entity.js';

export type NotesStanding = NotesState | 'withdrawn';

/** Whether players see a release's notes, and if not, why. */
export const standingOf = ({ notesState, isWithdrawn }: Release): NotesStanding =>
  notesState === 'public' && isWithdrawn ? 'withdrawn' : notesState;

/** Notes that are public or private are never written over. */
export const mayWriteNotes = ({ notes, notesState }: Release) =>
  notes === null || notesState === 'held' || notesState === 'hidden';
