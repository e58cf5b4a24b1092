export interface ListenStatement {
  listen: boolean;
  /** Undefined in `UNLISTEN *`. */
  channel: string | undefined;
}

const MAX_NAME_BYTES = 63;

const TOKEN = new RegExp(
  [
    /--.*/,
    /\/\*[^]*?\*\//,
    /[eE]'(?:[^'\\]|\\[^]|'')*'/,
    /'[^']*'/,
    /\$(?<tag>[a-zA-Z_]\w*|)\$[^]*?\$\k<tag>\$/,
    /"(?:[^"]|"")*"/,
    /[\w\u0080-\uffff][\w$\u0080-\uffff]*/,
    /\S/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/** The LISTEN and UNLISTEN statements in some valid SQL, in order. */
export function listenStatements(sql: string): ListenStatement[] {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));
  return tokens.flatMap((token, at) => {
    const startsStatement = at === 0 || tokens[at - 1] === ';';
    const name = tokens[at + 1];
    if (!startsStatement || name === undefined || !/^(un)?listen$/i.test(token)) return [];
    return { listen: /^listen/i.test(token), channel: name === '*' ? undefined : channelOf(name) };
  });
}

function channelOf(identifier: string): string {
  const name = identifier.startsWith('"')
    ? identifier.slice(1, -1).replaceAll('""', '"')
    : identifier.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES)).read);
}
