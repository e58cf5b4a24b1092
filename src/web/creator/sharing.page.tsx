import type { ListedEditor } from '../../modules/editors/editors.read-model.js';
import { PostButton } from '../parts/buttons.js';
import { PersonLink } from '../parts/links.js';
import type { PageQuery } from '../parts/page.query.js';
import { embedCode } from '../play/embed/embed-code.js';
import { AddPerson } from './add-person.js';
import type { GameView } from './game-app.js';
import { GameFrame } from './game-frame.js';

interface Props {
  view: GameView;
  query: PageQuery;
  editors: ListedEditor[];
  embedUrl: string;
}

export function SharingPage({ view, query, editors, embedUrl }: Props) {
  const { allowsEmbeds, allowsRemixes } = view.game;
  const path = `${view.path}/sharing`;
  return (
    <GameFrame view={view} at="/sharing" query={query}>
      <section class="card stack">
        <Switch path={path} what="embed" name="Embeds" isOn={allowsEmbeds}>
          An embed plays the Game on another site, as a guest. It works while the Game is free and
          open to everyone.
        </Switch>
        {allowsEmbeds && (
          <label>
            Paste this into your page
            <textarea readOnly rows={4} value={embedCode(view.game, embedUrl)} />
          </label>
        )}
      </section>
      <section class="card">
        <Switch path={path} what="remix" name="Remixes" isOn={allowsRemixes}>
          A remix is a player's own copy of the whole source, server rules included. It credits you,
          and stays if you turn remixes off.
        </Switch>
      </section>
      <div>
        <h2>Editors</h2>
        <small>
          They can read, edit, playtest and release this Game, on your quotas. Only you sell, share
          and delete it, and manage its people.
        </small>
      </div>
      <AddPerson action={`${path}/editors`} label="Invite" />
      {editors.length > 0 && (
        <ul class="card rows">
          {editors.map((editor) => (
            <li>
              <div>
                <PersonLink person={editor} />
                <small>
                  @{editor.username}
                  {editor.status === 'invited' && ' · has yet to accept'}
                </small>
              </div>
              <PostButton
                action={`${path}/editors/remove`}
                fields={{ username: editor.username }}
                label="Remove"
                look="danger"
              />
            </li>
          ))}
        </ul>
      )}
    </GameFrame>
  );
}

function Switch(props: Record<'path' | 'what' | 'name' | 'children', string> & { isOn: boolean }) {
  const { path, what, name, isOn, children } = props;
  const to = isOn ? 'off' : 'on';
  return (
    <div class="spread">
      <div>
        <h2>
          {name} are {isOn ? 'on' : 'off'}
        </h2>
        <small>{children}</small>
      </div>
      <PostButton
        action={path}
        fields={{ what, to }}
        label={`Turn ${name.toLowerCase()} ${to}`}
        look="quiet"
      />
    </div>
  );
}
