import { encodePath } from '../files/file-paths.js';
import { pathAskedBy } from '../files/file-index.js';
import type { FileIndex } from '../files/file-index.js';
import { isPage, isStylesheet } from '../files/file-types.js';
import type { FileEntry } from '../files/game-build.js';

/** How a page reaches its files. */
export interface FileLinks {
  /** The path, ending in a slash, under which this version's files never change. */
  root: string;
  pagePath: string;
  index: FileIndex<FileEntry>;
}

/** A URL from the root in an attribute, a style, an import or an import map. */
const FROM_THE_ROOT =
  /(\b(?:src|srcset|href|poster) ?= ?["']?|\d[wx],\s{0,40}|url\(["']?|\b(?:from|import) ?\(?["']|": ?"(?=[^"]{1,400}\.m?js"))\/(?!\/)([^"'\s)>?#]{1,400})/g;

const IN_STYLESHEET = /(url\(["']?|@import ?["'])\/(?!\/)([^"'\s)?#]{1,400})/g;
const IN_MODULE = /(\b(?:from|import) ?\(?["'])\/(?!\/)([^"'\s?#]{1,400})/g;

/** The start of a script element whose `src` has no scheme or host, and which has no `crossorigin`. */
const OWN_SCRIPT =
  /<script(?![^<>]*\scrossorigin)(?=[^<>]*\ssrc ?= ?["']?(?![\s"']|[a-z]{1,20}:|\/\/))(?=\s)/gi;

/**
 * The page's own URL never changes, because some engines key their saves by it. This element sends
 * its relative URLs to the version's files instead.
 */
export function baseElement({ root, pagePath }: FileLinks): Buffer {
  const folder = encodePath(pagePath.replace(/[^/]*$/, ''));
  return Buffer.from(`<base href="${root}${folder}" data-root="${root}">`);
}

/**
 * A base does not apply to URLs such as `/assets/main.js`, and the parser loads those before the
 * runtime could step in. Only those that name a file are changed, and every line keeps its number.
 */
export const withRootedUrls = (html: Buffer, { root, index }: FileLinks): Buffer =>
  relink(html, FROM_THE_ROOT, root, index);

/**
 * With an opaque origin, the root is the site's, which has none of the Game's files. So a stylesheet
 * or a module gets its URLs from the root as relative ones.
 */
export function withRelativeUrls(code: Buffer, path: string, index: FileLinks['index']): Buffer {
  const root = `./${'../'.repeat(path.split('/').length - 1)}`;
  return relink(code, isStylesheet(path) ? IN_STYLESHEET : IN_MODULE, root, index);
}

/**
 * With an opaque origin, a Game's scripts are another origin's. Unless they are loaded with CORS, the
 * browser then hides their errors from the page.
 */
export const withCorsScripts = (html: Buffer): Buffer =>
  Buffer.from(html.toString('latin1').replace(OWN_SCRIPT, '$& crossorigin'), 'latin1');

function relink(text: Buffer, pattern: RegExp, root: string, index: FileLinks['index']): Buffer {
  // One character per byte, so that text in any encoding comes back as it was.
  const linked = text.toString('latin1').replace(pattern, (whole, before: string, url: string) => {
    const file = index.find(pathAskedBy(`./${Buffer.from(url, 'latin1').toString()}`) ?? '');
    return file && !isPage(file.path) ? before + root + url : whole;
  });
  return Buffer.from(linked, 'latin1');
}
