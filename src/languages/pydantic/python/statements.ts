import type { Node } from 'web-tree-sitter';
import {
  textOf,
  type Expression,
  type ExpressionOf,
  type Import,
  type ImportedName,
  type Statement,
  type TypeParameter,
} from './ast.js';
import {
  childrenOf,
  field,
  optionalExpression,
  spanOf,
  toExpression,
  toItems,
  toParameters,
  type Context,
} from './expressions.js';
import { parseModuleName } from './modules.js';

export function toStatements(block: Node | null, context: Context): Statement[] {
  return childrenOf(block).flatMap((node) => convert(node, context));
}

function convert(node: Node, context: Context): Statement | Statement[] {
  const span = spanOf(node, context);
  const child = (name: string): Expression => toExpression(field(node, name), context);
  const undecided: ExpressionOf<'other'> = { kind: 'other', ...span };

  switch (node.type) {
    case 'expression_statement':
      return childrenOf(node).map((part) => toSimple(part, context));
    case 'import_statement':
    case 'import_from_statement':
    case 'future_import_statement':
      return toImport(node, context);
    case 'function_definition':
    case 'class_definition':
      return toDefinition(node, node, context);
    case 'decorated_definition':
      return toDefinition(field(node, 'definition'), node, context);
    case 'type_alias_statement':
      return toAlias(node, context);
    case 'return_statement':
      return { kind: 'return', value: optionalExpression(childrenOf(node)[0], context), ...span };
    case 'raise_statement':
      return { kind: 'raise', ...span };
    case 'break_statement':
      return { kind: 'break', ...span };
    case 'continue_statement':
      return { kind: 'continue', ...span };
    case 'delete_statement':
      return { kind: 'delete', targets: [toExpression(childrenOf(node)[0]!, context)], ...span };
    case 'global_statement':
    case 'nonlocal_statement':
      return { kind: 'outer', names: childrenOf(node).map((name) => name.text), ...span };
    case 'if_statement':
      return [node, ...node.childrenForFieldName('alternative')].reduceRight<Statement[]>(
        (no, clause) => {
          const test = optionalExpression(clause.childForFieldName('condition'), context);
          const yes = blockOf(clause, context);
          return test ? [{ kind: 'if', test, yes, no, ...span }] : yes;
        },
        [],
      );
    case 'for_statement':
    case 'while_statement': {
      const known = node.type === 'for_statement';
      const target = known ? child('left') : undecided;
      const value = known ? child('right') : undecided;
      const test = known ? undefined : child('condition');
      const otherwise = blockOf(node.childForFieldName('alternative'), context);
      return [
        { kind: 'for', target, value, test, body: blockOf(node, context), ...span },
        { kind: 'if', test: undecided, yes: otherwise, no: [], ...span },
      ];
    }
    case 'match_statement': {
      const subject = child('subject');
      return childrenOf(field(node, 'body')).reduceRight<Statement[]>((no, clause, at) => {
        const test = { ...undecided, parts: at === 0 ? [subject] : [] };
        return [{ kind: 'if', test, yes: blockOf(clause, context), no, ...span }];
      }, []);
    }
    case 'try_statement': {
      const clauses = childrenOf(node).slice(1);
      const blocks = (handler: boolean): Statement[][] =>
        clauses
          .filter((clause) => clause.type.startsWith('except') === handler)
          .map((clause) => blockOf(clause, context));
      const body = [blockOf(node, context), ...blocks(false)].flat();
      return { kind: 'try', body, handlers: blocks(true), ...span };
    }
    case 'with_statement': {
      const items = childrenOf(childrenOf(node)[0]!).map((item) => toWithItem(item, context));
      const body = blockOf(node, context);
      const suppresses = items.some((item) => /^(\w+\.)?suppress\(/.test(textOf(item)));
      return suppresses
        ? [...items, { kind: 'try', body, handlers: [[]], ...span }]
        : [...items, ...body];
    }
    default:
      return [];
  }
}

/** `with value as target` is taken for `target = value`, since most managers give themselves. */
function toWithItem(item: Node, context: Context): Statement {
  const span = spanOf(item, context);
  let node = field(item, 'value');
  while (node.type === 'parenthesized_expression') node = childrenOf(node)[0]!;
  const parts = node.type === 'as_pattern' ? childrenOf(node) : [node];
  const [value, ...targets] = parts.map((part) => toExpression(part, context));
  return { kind: 'assign', targets, value: value!, ...span };
}

function blockOf(clause: Node | null, context: Context): Statement[] {
  return toStatements(childrenOf(clause).find((child) => child.type === 'block') ?? null, context);
}

function toSimple(node: Node, context: Context): Statement {
  const span = spanOf(node, context);
  if (node.type === 'augmented_assignment') {
    return {
      kind: 'augment',
      target: toExpression(field(node, 'left'), context),
      operator: field(node, 'operator').type.slice(0, -1),
      value: toExpression(field(node, 'right'), context),
      ...span,
    };
  }

  const targets: Expression[] = [];
  let rest: Node | null = node;
  for (; rest?.type === 'assignment'; rest = rest.childForFieldName('right')) {
    targets.push(toExpression(field(rest, 'left'), context));
  }
  const value = optionalExpression(rest, context);
  const [target] = targets;
  const annotation = target && optionalExpression(node.childForFieldName('type'), context);
  if (annotation && target?.kind === 'name') {
    return { kind: 'declare', name: target.name, annotation, value, ...span };
  }
  return target && value
    ? { kind: 'assign', targets, value, ...span }
    : { kind: 'expression', value: value ?? { kind: 'other', ...span }, ...span };
}

function toDefinition(node: Node, outer: Node, context: Context): Statement {
  const decorators = node === outer ? [] : childrenOf(outer).slice(0, -1);
  const body = field(node, 'body');
  const common = {
    name: field(node, 'name').text,
    keywordStart: spanOf(node, context).start,
    decorators: decorators.map((decorator) => toExpression(childrenOf(decorator)[0]!, context)),
    ...spanOf(outer, context),
  };
  if (node.type === 'class_definition') {
    return {
      kind: 'class',
      typeParameters: toTypeParameters(node.childForFieldName('type_parameters'), context),
      bases: toItems(childrenOf(node.childForFieldName('superclasses')), context),
      body: toStatements(body, context),
      ...common,
    };
  }
  const undecorated = spanOf(node, context);
  let statements: Statement[] | undefined;
  return {
    kind: 'function',
    parameters: toParameters(field(node, 'parameters'), context),
    returns: optionalExpression(node.childForFieldName('return_type'), context),
    bodyStart: spanOf(body, context).start,
    body: () => (statements ??= context.parseBody(undecorated)),
    ...common,
  };
}

function toAlias(node: Node, context: Context): Statement[] {
  const head = childrenOf(field(node, 'left'))[0]!;
  const [name, parameters] = head.type === 'generic_type' ? childrenOf(head) : [head];
  // The grammar also takes `type(x).y = z` for an alias.
  if (name?.type !== 'identifier') return [];
  return [
    {
      kind: 'alias',
      name: name.text,
      typeParameters: toTypeParameters(parameters ?? null, context),
      value: toExpression(field(node, 'right'), context),
      ...spanOf(node, context),
    },
  ];
}

function toTypeParameters(list: Node | null, context: Context): TypeParameter[] {
  return childrenOf(list).map((parameter) => {
    const bound = parameter.descendantsOfType('constrained_type').at(-1);
    return {
      name: /[^\s:*]+/.exec(parameter.text)?.[0] ?? '',
      fallback: optionalExpression(bound && childrenOf(bound)[1], context),
    };
  });
}

function toImport(node: Node, context: Context): Import {
  const dotted = (name: Node): string => name.text.replace(/[\s\\]/g, '');
  const wildcards = childrenOf(node).filter((child) => child.type === 'wildcard_import');
  const names = [...node.childrenForFieldName('name'), ...wildcards].map((name): ImportedName => ({
    name: dotted(name.childForFieldName('name') ?? name),
    alias: name.childForFieldName('alias')?.text,
    ...spanOf(name, context),
  }));
  const module = node.childForFieldName('module_name');
  const from =
    node.type === 'import_statement'
      ? undefined
      : parseModuleName(module ? dotted(module) : '__future__');
  return { kind: 'import', from, names, ...spanOf(node, context) };
}
