import { mayWriteNotes, standingOf } from '../../modules/versions/notes-standing.js';
import type { NotesStanding } from '../../modules/versions/notes-standing.js';
import type { LoggedRelease } from '../../modules/versions/release-log.read-model.js';
import type { ReleaseKind } from '../../modules/versions/release.entity.js';
import type { Page } from '../../platform/paging.js';
import { PostButton } from '../parts/buttons.js';
import { withQuery } from '../parts/navigation.js';
import { Time } from '../parts/time.js';
import { NotesField } from './release-forms.js';
import { shortId } from './short-id.js';

const KINDS: Record<ReleaseKind, string> = {
  create: 'First version',
  update: 'Direct update',
  edit: 'Direct edit',
  release: 'Release',
  rollback: 'Rollback',
};

const STANDINGS: Record<NotesStanding, string> = {
  public: 'These notes are public.',
  held: 'Players do not see these notes, as no admin has approved them.',
  hidden: 'These notes are hidden from players.',
  private: 'These notes are private, and always will be.',
  withdrawn: 'Players do not see these notes, as the release was rolled back.',
};

/** `path` is the Versions page, whose own `page` counts versions. */
export function ReleaseLog({ page, path }: { page: Page<LoggedRelease>; path: string }) {
  const { items, number, hasMore } = page;
  if (items.length === 0) return null;
  const link = (releasePage: number) => `${withQuery(path, { releasePage })}#releases`;
  return (
    <section id="releases" class="stack">
      <h2>Release log</h2>
      <ul class="card rows">
        {items.map((release) => (
          <li>
            <Entry release={release} />
            {release.notes !== null && <NotesActions release={release} path={path} />}
          </li>
        ))}
      </ul>
      {(number > 1 || hasMore) && (
        <nav class="pager" aria-label="Pages of the release log">
          {number > 1 && (
            <a class="button quiet" href={link(number - 1)}>
              Newer
            </a>
          )}
          {hasMore && (
            <a class="button quiet" href={link(number + 1)}>
              Older
            </a>
          )}
        </nav>
      )}
    </section>
  );
}

function NotesActions({ release, path }: { release: LoggedRelease; path: string }) {
  const { id, notes, notesState } = release;
  if (notesState === 'private') return null;
  const form = { action: `${path}/notes`, fields: { releaseId: id } };
  return (
    <div class="actions">
      {mayWriteNotes(release) && (
        <>
          <button type="button" class="button quiet" popovertarget={`notes-${id}`}>
            Rewrite notes
          </button>
          <div
            id={`notes-${id}`}
            class="card ask"
            popover="auto"
            role="dialog"
            aria-label="Rewrite notes"
          >
            <PostButton {...form} label="Save notes">
              <NotesField value={notes ?? ''} />
            </PostButton>
          </div>
        </>
      )}
      {notesState !== 'hidden' && <PostButton {...form} label="Hide notes" look="quiet" />}
    </div>
  );
}

function Entry({ release }: { release: LoggedRelease }) {
  const { kind, versionId, releasedAt, username, agentName, notes } = release;
  return (
    <div>
      <strong>{KINDS[kind]}</strong> <code>{shortId({ id: versionId })}</code>
      {notes && (
        <p class="lines" dir="auto">
          {notes}
        </p>
      )}
      {notes && <small>{STANDINGS[standingOf(release)]}</small>}
      <small>
        <Time at={releasedAt} /> · {username && `@${username}, `}
        {agentName === null ? (
          'on the site'
        ) : (
          <>
            through <bdi>{agentName}</bdi>
          </>
        )}
      </small>
    </div>
  );
}
