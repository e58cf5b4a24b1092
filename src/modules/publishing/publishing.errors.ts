import { howToClaim } from '../../mcp/mcp.errors.js';
import { defineErrors } from '../../platform/errors.js';
import type { ErrorDescription } from '../../platform/errors.js';
import { formatBytes, quote } from '../../platform/text.js';

const editRefused = (edit: number, problem: string): ErrorDescription => ({
  code: 'validation_error',
  forAgents: `Nothing was changed. edits.${edit}: ${problem}`,
  details: { edit },
});

export const PublishingErrors = defineErrors({
  accountGone: () => ({
    code: 'validation_error',
    forAgents:
      'The account was claimed or deleted during this call, so nothing was saved. Call again.',
    forPeople: 'Your account was deleted just now, so nothing was saved.',
  }),
  storageFull: ({
    needed,
    limit,
    publicUrl,
  }: {
    needed: number;
    limit: number;
    publicUrl: string;
  }) => ({
    code: 'storage_limit_exceeded',
    forAgents: `This write would put the Game's owner ${formatBytes(needed - limit)} over their ${formatBytes(limit)} of storage (live, staged and archived versions). Nothing was saved. The owner can free space with discard_staged, delete_game_version or delete_game, or at ${publicUrl}/app.`,
    forPeople: `This file would put the Game's owner ${formatBytes(needed - limit)} over their ${formatBytes(limit)} of storage, so nothing was saved. The owner can delete old versions or Games to make room.`,
    details: { limit_bytes: limit, needed_bytes: needed },
  }),
  nothingStaged: ({ slug }: { slug: string }) => ({
    code: 'not_found',
    forAgents: `The Game "${slug}" has no staged version. Make one with update_game and stage: true.`,
    forPeople: 'Nothing is staged for this Game. It may have been published or discarded already.',
  }),
  statusGivenTwice: () => ({
    code: 'validation_error',
    forAgents: 'publish and status say the same thing. Give only one.',
  }),
  cannotStagePlacement: () => ({
    code: 'validation_error',
    forAgents:
      'status, publish and a new slug cannot be staged. Change them in a separate call without stage.',
  }),
  nothingToStage: () => ({
    code: 'validation_error',
    forAgents: 'There is nothing to stage. Give html or a metadata field.',
  }),
  sandboxFull: ({ limit, claimUrl }: Record<'limit' | 'claimUrl', string>) => ({
    code: 'validation_error',
    forAgents: `An unclaimed sandbox holds at most ${limit}, so nothing was saved. ${howToClaim(claimUrl)}`,
    details: { claim_url: claimUrl },
  }),
  stagedKeepsChanging: () => ({
    code: 'validation_error',
    text: 'What is staged kept changing while it was checked, so nothing was published. Try again.',
  }),
  stagedBehindLive: ({ parts, liveVersionId }: { parts: string[]; liveVersionId: string }) => ({
    code: 'validation_error',
    forAgents: `Nothing was released: the live ${parts.join(', ')} changed after this version was staged, and releasing it would undo that. Stage a version that includes the live change with update_game, or call again with overwrite: true.`,
    details: { behindLive: true, currentVersionId: liveVersionId },
  }),
  notesHaveChanged: () => ({
    code: 'validation_error',
    text: 'That entry of the release log has changed since the page showed it. Reload the page.',
  }),
  changedSinceShown: () => ({
    code: 'validation_error',
    text: 'The Game changed after you opened the page, so nothing was done. Look at what is live and staged now, and try again.',
  }),
  editBaseOutdated: ({
    current,
    stage,
  }: {
    current: { id: string; state: string };
    stage: boolean;
  }) => ({
    code: 'validation_error',
    forAgents: `Nothing was changed: this edit would replace the ${current.state} version, which is not baseVersionId. Read it with get_game_source and version "${current.state}", and edit that.${stage ? '' : ' To edit a staged version, set stage: true.'}`,
    details: { currentVersionId: current.id },
  }),
  versionKeepsChanging: () => ({
    code: 'validation_error',
    text: "Other changes kept replacing the Game's files while this one was checked, so nothing was saved. Try again.",
  }),
  tooManyStoredFiles: ({ limit }: { limit: number }) => ({
    code: 'storage_limit_exceeded',
    text: `An account's versions can list ${limit} files in all, and this would pass that. Nothing was saved. Delete old versions to make room.`,
    details: { limit },
  }),
  nothingToEdit: () => ({
    code: 'validation_error',
    forAgents: 'There is nothing to change. Give at least one entry in edits or files.',
  }),
  pageNeeded: ({ path }: { path: string }) => ({
    code: 'validation_error',
    forAgents: `Nothing was changed. ${quote(path)} is the Game's page, and cannot be deleted. Replace its text instead.`,
  }),
  editOpensTooMuch: ({ edit, limit }: Record<'edit' | 'limit', number>) =>
    editRefused(
      edit,
      `One call can patch ${formatBytes(limit)} of files. Make this edit in another.`,
    ),
  editNotFound: ({ edit }: { edit: number }) =>
    editRefused(
      edit,
      'oldText is not in the file. Copy it from get_game_source, with its spaces and line breaks.',
    ),
  editAmbiguous: ({ edit, lines }: { edit: number; lines: number[] }) =>
    editRefused(
      edit,
      `oldText occurs more than once, first on lines ${lines.join(' and ')}. Add text from around it, or set replaceAll.`,
    ),
  editTooFrequent: ({ edit, limit }: Record<'edit' | 'limit', number>) =>
    editRefused(edit, `oldText occurs over ${limit} times. Send the whole file with update_game.`),
  editTooLong: ({ edit, limit }: Record<'edit' | 'limit', number>) =>
    editRefused(edit, `It would make the file longer than ${limit} characters. Add less.`),
});
