import { parse } from 'meriyah';
import type { ESTree } from 'meriyah';

const COMPARISONS = ['==', '===', '!=', '!==', '<', '<=', '>', '>=', 'in', 'instanceof'];
const MAX_LABEL_LENGTH = 60;
/** In a classic script, these would be read as uses of a variable named await. */
const AMBIGUOUS_AWAIT = /\bawait\s*[([`]/;

type Insertion = [at: number, text: string];

const statementsOf = (source: string) =>
  parse(source, { webcompat: true, ranges: true, validateRegex: false }).body;

function tryParse(source: string): ESTree.Program['body'] | undefined {
  try {
    return statementsOf(source);
  } catch {
    return undefined;
  }
}

const isFunction = (node: ESTree.Node) =>
  node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';

const setsToLiteral = (node: ESTree.Node) =>
  node.type === 'AssignmentExpression' && node.operator === '=' && node.right.type === 'Literal';

const around = (
  { start = 0, end = 0 }: ESTree.Node,
  before: string,
  after: string,
): Insertion[] => [
  [start, before],
  [end, after],
];

/** The parts of a condition whose values would explain why it is false. */
function operandsOf(node: ESTree.Node, isWhole = true): ESTree.Node[] {
  if (node.type === 'LogicalExpression')
    return [node.left, node.right].flatMap((part) => operandsOf(part, false));
  if (node.type === 'UnaryExpression' && node.operator === '!')
    return operandsOf(node.argument, false);
  if (node.type === 'ArrowFunctionExpression' && isWhole) return operandsOf(node.body);
  const isComparison = node.type === 'BinaryExpression' && COMPARISONS.includes(node.operator);
  const parts = isComparison ? [node.left, node.right] : isWhole ? [] : [node];
  return parts.filter(({ type }) => type !== 'Literal' && type !== 'PrivateIdentifier');
}

/** Code with `await` or `return` at its top runs as the body of a function. */
function readCode(code: string) {
  const [object, fn] = [/^\s*\{/, /^\s*(async\s+)?function\s*\(/];
  const asValue = `(${code.replace(/;\s*$/, '')}\n)`;
  const source = (object.test(code) || fn.test(code)) && tryParse(asValue) ? asValue : code;
  const statements = AMBIGUOUS_AWAIT.test(source) ? undefined : tryParse(source);
  if (statements) return { source, statements, isBody: false };

  const wrapped = `(async () => {${source}\n})()`;
  const [call] = statementsOf(wrapped) as {
    expression?: { callee?: { body?: ESTree.BlockStatement } };
  }[];
  return { source: wrapped, statements: call?.expression?.callee?.body?.body ?? [], isBody: true };
}

/**
 * Turns a step's code into a script whose value is that of its last expression. A function there is
 * called. With `explains`, the script tells the probe what each side of a comparison was. It throws
 * for a syntax error, and for a check that has = in place of ===.
 */
export function toScript(code: string, explains: boolean): string {
  const { source, statements, isBody } = readCode(code);
  const last = statements.findLast(({ type }) => type !== 'EmptyStatement');
  const value =
    last?.type === 'ExpressionStatement'
      ? last.expression
      : last?.type === 'ReturnStatement' && last.argument;
  if (!last || !value) return source;

  if (explains && setsToLiteral(value))
    throw Object.assign(new SyntaxError(), {
      description: 'A single = changes the Game and checks nothing; compare with ===',
      loc: { start: { line: source.slice(0, value.start).split('\n').length } },
    });

  const insertions: Insertion[] = [];
  if (isBody && last.type === 'ExpressionStatement') insertions.push([last.start ?? 0, ';return ']);
  const [open, close] = isFunction(value) ? around(value, '(', ')()') : [];
  if (open) insertions.push(open);
  for (const operand of explains ? operandsOf(value) : []) {
    const label = JSON.stringify(
      source.slice(operand.start, operand.end).slice(0, MAX_LABEL_LENGTH),
    );
    insertions.push(...around(operand, `__playtest.operand(${label}, (`, '))'));
  }
  if (close) insertions.push(close);
  // From the end, so that each insertion leaves the earlier places where they are.
  return insertions.reduceRight(
    (text, [at, inserted]) => text.slice(0, at) + inserted + text.slice(at),
    source,
  );
}
