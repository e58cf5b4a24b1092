import type { ESTree } from 'meriyah';
import { quote } from '../findings.js';
import type { Review } from '../review.js';
import type { Source } from '../source.js';
import { forEachBinding } from './scope.js';

// The properties of a window that cannot be redefined.
const BROWSER_NAMES = ['window', 'document', 'location', 'top'];

function declaredBy(statement: ESTree.Node): { patterns: (ESTree.Node | null)[]; isVar: boolean } {
  switch (statement.type) {
    case 'VariableDeclaration':
      return {
        patterns: statement.declarations.map(({ id }) => id),
        isVar: statement.kind === 'var',
      };
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return { patterns: [statement.id], isVar: statement.type === 'FunctionDeclaration' };
    default:
      return { patterns: [], isVar: false };
  }
}

/** Classic scripts share one top level, so two that are sound alone can clash as a SyntaxError. */
export class TopLevelNames {
  private readonly wasVar = new Map(BROWSER_NAMES.map((name) => [name, true]));

  constructor(private readonly review: Review) {}

  add(program: ESTree.Program, script: Source): void {
    for (const statement of program.body) {
      const { patterns, isVar } = declaredBy(statement);
      for (const pattern of patterns) {
        forEachBinding(pattern, undefined, (name) => {
          const earlier = this.wasVar.get(name);
          if (earlier === undefined) this.wasVar.set(name, isVar);
          else if (!earlier || !isVar) this.reportClash(name, script, pattern?.start);
        });
      }
    }
  }

  private reportClash(name: string, script: Source, offset: number | undefined): void {
    const owner = BROWSER_NAMES.includes(name) ? 'the browser' : 'an earlier script';
    const message = `Syntax error: ${quote(name)} is already declared by ${owner}, so none of this script runs. Rename it.`;
    this.review.findings.add('script_syntax', message, script.at(offset));
  }
}
