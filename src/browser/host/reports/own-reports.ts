import type { OwnReport } from '../../player-api.js';
import { element } from '../elements.js';
import { page } from '../page.js';
import type { Server } from '../server.js';

/** Lists what the player has reported about this Game, with the Creator's answers. */
export async function showOwnReports(server: Server): Promise<void> {
  const { reports } = await server.call('reports/mine', {});
  page.ownReports.hidden = reports.length === 0;
  page.ownReportList.replaceChildren(...reports.map(item));
}

function item({ status, description, creatorNote, createdAt }: OwnReport): HTMLElement {
  const day = new Date(createdAt).toLocaleDateString(undefined, { dateStyle: 'medium' });
  return element(
    'li',
    {},
    element('small', {}, element('span', { className: 'badge' }, status), ` ${day}`),
    element('p', { dir: 'auto' }, description),
    ...(creatorNote
      ? [
          element(
            'blockquote',
            {},
            element('small', {}, 'The Creator replied'),
            element('p', { dir: 'auto' }, creatorNote),
          ),
        ]
      : []),
  );
}
