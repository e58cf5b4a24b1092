import type { Showcase } from '../../modules/achievements/showcases.service.js';
import { PostButton } from '../parts/buttons.js';
import { GameLink } from '../parts/links.js';
import { Day } from '../parts/time.js';

export const SHOWCASE_FORM = '/app/account/achievements';

export function Unlocks({ page }: Showcase) {
  return (
    <ul class="card achievements showcase">
      {page.items.map(({ text, game, unlockedAt }) => (
        <li>
          <strong>
            <bdi>{text?.name ?? 'Secret achievement'}</bdi>
          </strong>
          {text?.description && <span dir="auto">{text.description}</span>}
          <small>
            <GameLink game={game} /> · <Day at={unlockedAt} />
          </small>
        </li>
      ))}
    </ul>
  );
}

/** The latest achievements on a profile. Its owner always sees the section, and can hide it. */
export function ShowcaseSection({ showcase, path }: { showcase: Showcase; path: string }) {
  const { page, own } = showcase;
  if (!own && page.items.length === 0) return null;
  return (
    <section id="achievements" class="stack tight">
      <div class="spread">
        <h2>Achievements</h2>
        {page.hasMore && <a href={`${path}/achievements`}>All achievements</a>}
      </div>
      {page.items.length > 0 && <Unlocks page={page} />}
      {own && (
        <div class="spread">
          <p class="muted">
            {own.isHidden ? 'Only you' : 'Everybody'} can see what you unlock in public Games.
          </p>
          <PostButton
            action={SHOWCASE_FORM}
            label={own.isHidden ? 'Show achievements' : 'Hide achievements'}
            look="quiet"
            fields={{ visibility: own.isHidden ? 'shown' : 'hidden' }}
          />
        </div>
      )}
    </section>
  );
}
