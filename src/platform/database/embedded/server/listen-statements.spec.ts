import { listenStatements } from './listen-statements.js';

test.each([
  ['LISTEN Jobs', ['+jobs']],
  ['-- LISTEN a; listen b\n/* ; LISTEN c */ listen d;', ['+d']],
  ['LISTEN "A ""b""; c"; UNLISTEN é', ['+A "b"; c', '-é']],
  ['unlisten*', ['-*']],
  [`SELECT '; LISTEN a', E'\\'; LISTEN b', $x$; LISTEN c $$ $x$, listen d; LISTEN e`, ['+e']],
  [`LISTEN ${'é'.repeat(40)}`, [`+${'é'.repeat(31)}`]],
])('%j', (sql, expected) => {
  const found = listenStatements(sql);
  expect(found.map(({ listen, channel }) => (listen ? '+' : '-') + (channel ?? '*'))).toEqual(
    expected,
  );
});
