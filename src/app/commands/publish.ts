import { parse, resolve, sep } from 'node:path';

import slugify from '@sindresorhus/slugify';
import { parseFragment } from 'parse5';
import type { DefaultTreeAdapterTypes } from 'parse5';
import type { ValidationReport } from '../../modules/game-sdk/validation/report.js';
import { SLUG } from '../../modules/games/slugs.js';
import { LimitSettings } from '../../platform/config/limit-settings.js';
import { StartupError } from '../../platform/errors.js';
import { connect, explainFailure } from './connect.js';
import type { ServerOptions } from './connect.js';
import { printFindings, withLocalGame } from './game-file.js';
import type { LocalGame } from './game-file.js';
import { uploadGame } from './upload-game.js';

export interface PublishOptions extends ServerOptions {
  slug?: string;
  title?: string;
  publish?: boolean;
  draft?: boolean;
  stage?: boolean;
}

interface Answer {
  code?: string;
  message?: string;
  validation?: ValidationReport;
  gameId?: string;
  uploadUrl?: string;
  slug?: string;
  isNew?: boolean;
  status?: string;
  playUrl?: string;
  testUrl?: string;
  review?: { status: string };
  warnings?: string[];
}

/** Names too common to be a slug: two Games in files named index.html would replace each other. */
const COMMON_NAME =
  /^(index|game|main|dist|build|out|output|public|src|www|web|site|docs|release)$/i;

/** The server applies its own limits. These only keep a wrong folder from being read for minutes. */
const LIMITS = {
  LIMIT_GAME_BYTES: new LimitSettings().LIMIT_GAME_BYTES,
  LIMIT_VERSION_FILES: 20_000,
  LIMIT_VERSION_BYTES: 2000 * 1024 * 1024,
  LIMIT_UPLOADED_PAGE_BYTES: 256 * 1024 * 1024,
};

function slugOf(path: string): string {
  const { dir, name } = parse(resolve(path));
  const slug = slugify([...dir.split(sep), name].findLast((part) => !COMMON_NAME.test(part)) ?? '');
  if (SLUG.test(slug)) return slug;
  throw new StartupError(`No slug can be made from ${path}. Give one with --slug.`);
}

function titleOf(html: string): string | undefined {
  const [element] = parseFragment(/<title[^<]{0,1000}<\/title>/i.exec(html)?.[0] ?? '')
    .childNodes as DefaultTreeAdapterTypes.Element[];
  const title = (
    element?.childNodes[0] as DefaultTreeAdapterTypes.TextNode | undefined
  )?.value.trim();
  return title?.length ? title : undefined;
}

/** The current slug of a renamed Game. Its old play URL redirects until another Game takes that slug. */
async function renamedTo(url: string, slug: string): Promise<string | undefined> {
  const { headers } = await fetch(new URL(`/play/${slug}`, url.trim()), {
    method: 'HEAD',
    redirect: 'manual',
  });
  return /\/play\/([\w-]+)/.exec(headers.get('location') ?? '')?.[1];
}

async function send(options: PublishOptions, path: string, game: LocalGame): Promise<Answer> {
  const { html, isUpload } = game.build;
  const { title, publish, draft, stage, slug = slugOf(path) } = options;
  const client = await connect(options);
  const call = async (name: string, args: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: args })).structuredContent as Answer;
  const upload = async (target: Record<string, unknown>) => {
    const link = await call('create_upload', target);
    if (!link.uploadUrl) return link;
    // The server may know itself by another address than the one that reaches it from here.
    return (await uploadGame(
      new URL(new URL(link.uploadUrl).pathname, options.url.trim()),
      game,
    )) as Answer;
  };
  try {
    const { code, gameId } = await call('get_game', { slug });
    if (code === 'permission_denied')
      return {
        code,
        message: `The slug ${slug} is not yours to change. Choose another with --slug.`,
      };
    const changes = { title, stage, publish: draft ? false : publish };
    if (code !== 'not_found')
      return await (isUpload && gameId
        ? upload({ gameId, ...changes })
        : call('update_game', { slug, html, ...changes }));
    const newSlug = !options.slug && (await renamedTo(options.url, slug));
    if (newSlug && !(await call('get_game', { slug: newSlug })).code) {
      throw new StartupError(
        `Your Game ${slug} is now ${newSlug}. Update it with --slug ${newSlug}, or make another with --slug ${slug}.`,
      );
    }
    const fields = { slug, title: title ?? titleOf(html) ?? slug, publish: !draft && !stage };
    return {
      ...(await (isUpload ? upload(fields) : call('publish_game', { ...fields, html }))),
      isNew: true,
    };
  } finally {
    await client.close();
  }
}

/** Creates the Game or updates it, as any MCP client would. */
export async function publishFile(path: string, options: PublishOptions): Promise<void> {
  const answer = await withLocalGame(path, LIMITS, (game) => {
    for (const warning of game.warnings) console.log(warning);
    return send(options, path, game);
  }).catch((error: unknown) => explainFailure(`publish to ${options.url}`, error));
  const { code, message, validation, status, playUrl, testUrl, review, warnings = [] } = answer;
  if (validation) printFindings(path, validation);
  if (code)
    throw new StartupError(validation ? 'Nothing was saved. Fix the errors above.' : message);
  const notes = [...warnings, ...(review ? [`Its review by an admin is ${review.status}.`] : [])];
  const isHidden = status === 'draft' || options.stage;
  console.log(
    [
      `${answer.isNew ? 'Created' : 'Updated'} the Game ${answer.slug}.`,
      ...notes,
      ...(status === 'draft' && !review ? ['It is a draft; --publish releases it.'] : []),
      isHidden ? `Saved, and not shown to players. Try it at ${testUrl}` : `Live at ${playUrl}`,
    ].join('\n'),
  );
}
