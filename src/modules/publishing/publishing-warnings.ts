import { counted } from '../../platform/text.js';
import type { GameMetadata } from '../games/game.entity.js';
import type { Review } from '../review/review.entity.js';
import type { StagedPart } from '../versions/behind-live.js';
import type { Staged } from '../versions/staged-changes.service.js';

const partsOf = ({ version, metadata }: Staged) =>
  [...(version ? ['html'] : []), ...Object.keys(metadata)].join(', ');

/** What a successful call tells an agent in `warnings`. */
export const Warnings = {
  stillADraft:
    'The Game is still a draft. Call update_game with publish: true to open it to players.',

  stillRejected({ pendingChanges: { notes, ...fields } }: Review) {
    const names = Object.keys(fields).join(' and ');
    return [
      'This call did not ask for review again.',
      names && `When the Game is fixed, send the rejected ${names} again with update_game.`,
      notes &&
        'To replace the rejected notes, call release_game with the live version and new notes. Empty notes withdraw them.',
    ]
      .filter(Boolean)
      .join(' ');
  },

  indexedDbHidden:
    'Players get no indexedDB in this Game, though playtests do: their saves are in its localStorage fallback, from before this server had IndexedDB. To turn it on, have the Game read those saves too, and send it with create_upload.',

  alreadyLive: 'That version was live already, so nothing was released.',

  notesNotSaved:
    'The notes were not saved: its release has other notes, or is not in the log. To replace notes, first take them back with notes: "".',

  notesStayPrivate:
    'This release has notes from when players saw none. They are kept, and stay private. Send notes for players with the next release.',

  stagedWouldReplace: (staged: Staged) =>
    `An earlier staged version is still waiting. publish_staged would replace the live ${partsOf(staged)} with the staged values; discard_staged drops them.`,

  stagedIsBehind: (parts: StagedPart[]) =>
    `The live ${parts.join(', ')} changed after this was first staged, and publishing it would undo that. To keep the live change, include it and stage the whole value again with update_game.`,

  stillStaged: (staged: Staged) =>
    `The staged ${partsOf(staged)} was not part of this release, and is still staged. publish_staged releases it; discard_staged drops it.`,

  /** Quotes the replaced metadata, which is stored nowhere else. */
  overwrote(parts: StagedPart[], before: GameMetadata, liveVersionId: string) {
    const replaced = parts.map((part) =>
      part === 'html'
        ? `The html was version ${liveVersionId}, which release_game brings back.`
        : `The ${part} was ${JSON.stringify(before[part])}.`,
    );
    return `This replaced a live change that was newer than the staged version. ${replaced.join(' ')}`;
  },

  droppedVersions: (count: number) =>
    `To make room, this write deleted ${counted(count, 'archived version')} that had never been live, oldest first.`,
};
