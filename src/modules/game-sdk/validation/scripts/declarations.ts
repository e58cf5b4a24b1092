import type { ESTree } from 'meriyah';
import { forEachBinding, type Scope } from './scope.js';

function declareUnknown(pattern: ESTree.Node | null | undefined, scope: Scope): void {
  forEachBinding(pattern ?? null, undefined, (name) => {
    scope.declare(name).assign(undefined);
  });
}

function declareVariables(node: ESTree.VariableDeclaration, scope: Scope): void {
  const home = node.kind === 'var' ? scope.hoistsTo : scope;
  for (const { id, init } of node.declarations) {
    forEachBinding(id, init ? { node: init, scope, keys: [] } : undefined, (name, value) => {
      const variable = home.declare(name);
      if (init) variable.assign(value);
    });
  }
}

function enterFunction(parameters: readonly ESTree.Node[], outer: Scope): Scope {
  const scope = outer.child('function');
  for (const parameter of parameters) declareUnknown(parameter, scope);
  return scope;
}

/** Declares the names that a node introduces, and returns the scope of its children. */
export function enter(node: ESTree.Node, scope: Scope): Scope {
  switch (node.type) {
    case 'VariableDeclaration':
      declareVariables(node, scope);
      return scope;
    case 'FunctionDeclaration':
      // Outside strict mode, a function in a block is visible after the block too.
      declareUnknown(node.id, scope.hoistsTo);
      return enterFunction(node.params, scope);
    case 'FunctionExpression':
      return enterFunction(node.id ? [node.id, ...node.params] : node.params, scope);
    case 'ArrowFunctionExpression':
      return enterFunction(node.params, scope);
    case 'CatchClause':
    case 'ClassExpression': {
      const inner = scope.child('block');
      declareUnknown(node.type === 'CatchClause' ? node.param : node.id, inner);
      return inner;
    }
    case 'ClassDeclaration':
      declareUnknown(node.id, scope);
      return scope;
    case 'ImportDeclaration':
      for (const { local } of node.specifiers) declareUnknown(local, scope);
      return scope;
    case 'StaticBlock':
      return scope.child('function');
    case 'BlockStatement':
    case 'SwitchStatement':
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
      return scope.child('block');
    default:
      return scope;
  }
}
