import { counted } from '../../platform/text.js';
import { AskFirst } from '../parts/buttons.js';
import { PersonLink } from '../parts/links.js';
import { PageQuery } from '../parts/page.query.js';
import { CoverCard } from './cover-card.js';
import type { CoverFile } from './cover-card.js';
import type { GameView } from './game-app.js';
import { digestsOf, FIELD_LABELS, fieldsOf, rejectedFields } from './game-forms.js';
import type { SettingsFields } from './game-forms.js';
import { GameFrame } from './game-frame.js';

const STATUSES = {
  draft: 'Draft: only its owner and editors',
  unlisted: 'Unlisted: anyone with the link',
  published: 'Published: everyone',
};
const ORIENTATION_NAMES = { any: 'Any', landscape: 'Landscape', portrait: 'Portrait' };

interface SettingsPageProps {
  view: GameView;
  buyers: number;
  cover: CoverFile;
  query: PageQuery;
}

export function SettingsPage({ view, query, buyers, cover }: SettingsPageProps) {
  const values = fieldsOf(view);
  const input = (name: keyof SettingsFields, attributes: object, hint?: string) => (
    <label>
      {FIELD_LABELS[name]}
      <input name={name} value={values[name]} {...attributes} />
      {hint && <small>{hint}</small>}
    </label>
  );
  const select = (name: keyof SettingsFields, options: Record<string, string>) => (
    <label>
      {FIELD_LABELS[name]}
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option value={value} selected={value === values[name]}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
  const hasBuyersToLose = buyers > 0 && view.game.status !== 'draft';
  const statuses = {
    ...STATUSES,
    ...(hasBuyersToLose && { draft: 'Draft: closed to its buyers too' }),
  };
  const isRejected = Object.keys(rejectedFields(view)).length > 0;
  const players = { type: 'number', min: 1, max: 1000, required: true };
  return (
    <GameFrame view={view} at="/settings" query={query}>
      {view.review?.pendingChanges.notes && (
        <p class="notice">
          Rewrite or withdraw release notes in the{' '}
          <a href={`${view.path}/versions#releases`}>release log</a>.
        </p>
      )}
      <form class="card stack" method="post" action={`${view.path}/settings`}>
        <input type="hidden" name="shown" data-refill value={digestsOf(values)} />
        <div class="fields">
          {input('title', { required: true, dir: 'auto' })}
          {select('status', statuses)}
        </div>
        {hasBuyersToLose && (
          <p class="notice">
            This Game has {counted(buyers, 'buyer')}. If you make it a draft they can no longer play
            it, and they are not refunded. Unlisted keeps it out of listings and open to them.
          </p>
        )}
        <label>
          {FIELD_LABELS.description}
          <textarea name="description" rows={5} dir="auto" value={values.description} />
        </label>
        <ApprovedText view={view} />
        {input('genreTags', { dir: 'auto' }, 'With commas between them, such as: puzzle, arcade')}
        {input(
          'slug',
          { required: true, autocapitalize: 'none' },
          'The end of its link. The old link goes on working until another Game takes it.',
        )}
        {input(
          'coverImageUrl',
          { type: 'url' },
          'An https link. A cover file, if there is one, is shown instead.',
        )}
        <div class="fields">
          {select('orientation', ORIENTATION_NAMES)}
          {input('minPlayers', players)}
          {input('maxPlayers', players)}
        </div>
        <p>
          <button class="button">{isRejected ? 'Save and ask for review again' : 'Save'}</button>
        </p>
      </form>
      <CoverCard path={view.path} {...cover} />
      {view.isOwner ? <DeleteCard view={view} /> : <LeaveCard view={view} />}
    </GameFrame>
  );
}

/** The form holds the text that is in review, so this shows what to put back to withdraw it. */
function ApprovedText({ view: { game, review } }: { view: GameView }) {
  const fields = (['title', 'description'] as const).filter(
    (field) => review && field in review.pendingChanges,
  );
  return fields.length > 0 ? (
    <div class="notice stack tight">
      <p>Players still see the approved text. Put it back and save to withdraw your request.</p>
      <dl class="facts">
        {fields.map((field) => (
          <>
            <dt>{FIELD_LABELS[field]}</dt>
            <dd class="lines" dir="auto">
              {game[field] ?? <span class="muted">None</span>}
            </dd>
          </>
        ))}
      </dl>
    </div>
  ) : null;
}

function DeleteCard({ view }: { view: GameView }) {
  return (
    <section class="card spread">
      <div>
        <h2>Delete this Game</h2>
        <small>Its versions, scores, saves and reports go with it, for good.</small>
      </div>
      <AskFirst
        id="delete"
        action={`${view.path}/delete`}
        label="Delete"
        confirm="Delete for good"
        question="This cannot be undone."
      >
        <label>
          <span>
            Type <code>{view.game.slug}</code>
          </span>
          <input name="slug" autocapitalize="none" autocomplete="off" required />
        </label>
      </AskFirst>
    </section>
  );
}

function LeaveCard({ view: { owner, path } }: { view: GameView }) {
  return (
    <section class="card spread">
      <div>
        <h2>Stop editing this Game</h2>
        <small>
          It belongs to <PersonLink person={owner} />. Your changes to it stay.
        </small>
      </div>
      <AskFirst
        id="leave"
        action={`${path}/leave`}
        label="Leave"
        confirm="Leave this Game"
        question="You will need a new invitation to come back."
      />
    </section>
  );
}
