import type { Invitation } from '../../modules/editors/editors.read-model.js';
import { PostButton } from '../parts/buttons.js';
import { PersonAndUsername } from '../parts/links.js';
import { Time } from '../parts/time.js';

export function Invitations({ invitations }: { invitations: Invitation[] }) {
  if (invitations.length === 0) return null;
  return (
    <section class="stack" aria-labelledby="invitations">
      <h2 id="invitations">Invitations to edit</h2>
      <ul class="card rows">
        {invitations.map(({ gameId, title, owner, expiresAt }) => (
          <li>
            <div>
              <strong>
                <bdi>{title}</bdi>
              </strong>
              <small>
                From <PersonAndUsername person={owner} />, until <Time at={expiresAt} />. If you
                accept, your agents can read and change it too.
              </small>
            </div>
            <div class="actions">
              <PostButton action={`/app/invitations/${gameId}/accept`} label="Accept" />
              <PostButton
                action={`/app/invitations/${gameId}/decline`}
                label="Decline"
                look="quiet"
              />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
