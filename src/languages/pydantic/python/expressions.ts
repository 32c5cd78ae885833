import type { Node } from 'web-tree-sitter';
import type { Source } from '../../literal/tree.js';
import { LIMITS } from '../limits.js';
import type {
  Clause,
  Expression,
  FunctionDefinition,
  Item,
  Pair,
  Parameter,
  Span,
  Statement,
} from './ast.js';
import { decodeString } from './strings.js';

/** Where the parsed text stands in its file, and how deep the conversion has gone. */
export interface Context {
  readonly source: Source;
  readonly shift: number;
  depth: number;
  /** Parses a function again, from its `def`, for the statements of its body. */
  readonly parseBody: (definition: Span) => Statement[];
}

export function spanOf(node: Node, { source, shift }: Context): Span {
  return { source, start: node.startIndex + shift, end: node.endIndex + shift };
}

/** The named children, without comments and line continuations. */
export function childrenOf(node: Node | null): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}

/** A child that the grammar requires, in a tree that has no errors. */
export function field(node: Node, name: string): Node {
  return node.childForFieldName(name)!;
}

export function optionalExpression(
  node: Node | null | undefined,
  context: Context,
): Expression | undefined {
  return node ? toExpression(node, context) : undefined;
}

export function toExpression(node: Node, context: Context): Expression {
  if (context.depth >= LIMITS.nesting) return { kind: 'other', ...spanOf(node, context) };
  context.depth++;
  const expression = convert(node, context);
  context.depth--;
  return expression;
}

function convert(node: Node, context: Context): Expression {
  const span = spanOf(node, context);
  const child = (name: string): Expression => toExpression(field(node, name), context);
  const children = (): Expression[] => childrenOf(node).map((part) => toExpression(part, context));

  switch (node.type) {
    case 'identifier':
      return { kind: 'name', name: node.text, ...span };
    case 'none':
      return { kind: 'constant', value: null, ...span };
    case 'true':
    case 'false':
      return { kind: 'constant', value: node.type === 'true', ...span };
    case 'integer':
    case 'float': {
      const digits = node.text.replaceAll('_', '');
      if (/[jl]$/i.test(digits)) return { kind: 'other', ...span };
      return {
        kind: 'constant',
        value: (node.type === 'float' ? Number : BigInt)(digits),
        ...span,
      };
    }
    case 'ellipsis':
      return { kind: 'ellipsis', ...span };
    case 'string':
      return toText([node], span, context);
    case 'concatenated_string':
      return toText(childrenOf(node), span, context);
    case 'type':
    case 'await':
    case 'parenthesized_expression':
    case 'as_pattern_target':
      return children()[0] ?? { kind: 'other', ...span };
    case 'attribute':
    case 'member_type': {
      const [object, name] = childrenOf(node);
      return {
        kind: 'attribute',
        object: toExpression(object!, context),
        name: name!.text,
        ...span,
      };
    }
    case 'subscript':
    case 'generic_type': {
      const [object, ...rest] = childrenOf(node);
      const items = toItems(node.type === 'subscript' ? rest : childrenOf(rest[0]!), context);
      return { kind: 'subscript', object: toExpression(object!, context), items, ...span };
    }
    case 'call': {
      const list = field(node, 'arguments');
      const items = toItems(list.type === 'argument_list' ? childrenOf(list) : [list], context);
      return { kind: 'call', callee: child('function'), items, ...span };
    }
    case 'list':
    case 'tuple':
    case 'set':
    case 'expression_list':
    case 'pattern_list':
    case 'tuple_pattern':
    case 'list_pattern':
      return { kind: 'list', items: toItems(childrenOf(node), context), ...span };
    case 'dictionary':
      return { kind: 'dict', pairs: childrenOf(node).map((p) => toPair(p, context)), ...span };
    case 'not_operator':
    case 'unary_operator':
      return {
        kind: 'unary',
        operator: node.firstChild!.type,
        operand: child('argument'),
        ...span,
      };
    case 'union_type':
    case 'binary_operator':
    case 'boolean_operator':
    case 'comparison_operator': {
      const [left, right, chained] = children();
      if (chained) return { kind: 'other', parts: [left!, right!, chained], ...span };
      const operator = node.children.find((part) => !part.isNamed)!.type;
      return { kind: 'binary', operator, left: left!, right: right!, ...span };
    }
    case 'conditional_expression': {
      const [yes, test, no] = children();
      return { kind: 'conditional', test: test!, yes: yes!, no: no!, ...span };
    }
    case 'list_comprehension':
    case 'set_comprehension':
    case 'generator_expression':
    case 'dictionary_comprehension': {
      const [body, ...rest] = childrenOf(node);
      const { key, value } = toPair(body!, context);
      const clauses = rest.map((clause) => toClause(clause, context));
      return { kind: 'comprehension', key, value, clauses, ...span };
    }
    case 'lambda':
      return { kind: 'lambda', definition: toLambda(node, child('body'), context), ...span };
    case 'named_expression':
      return { kind: 'walrus', name: field(node, 'name').text, value: child('value'), ...span };
    case 'yield': {
      const isSpread = node.children[1]?.type === 'from';
      return { kind: 'yield', value: children()[0], isSpread, ...span };
    }
    default:
      return { kind: 'other', parts: children(), ...span };
  }
}

function toText(strings: readonly Node[], span: Span, context: Context): Expression {
  const parts: (string | Expression)[] = [];
  for (const string of strings) {
    const [opening, ...pieces] = string.namedChildren;
    const prefix = opening!.text.replace(/['"]+/, '').toLowerCase();
    if (/[bt]/.test(prefix)) return { kind: 'other', ...span };
    for (const piece of pieces) {
      if (piece.type === 'string_content') parts.push(decodeString(piece.text, prefix));
      else if (piece.type === 'interpolation') {
        // Beyond its braces and its expression, it has a conversion or a format.
        const plain = piece.childCount === 3;
        parts.push(
          plain ? toExpression(field(piece, 'expression'), context) : { kind: 'other', ...span },
        );
      }
    }
  }
  return parts.every((part) => typeof part === 'string')
    ? { kind: 'constant', value: parts.join(''), ...span }
    : { kind: 'template', parts, ...span };
}

export function toItems(nodes: readonly Node[], context: Context): Item[] {
  return nodes.map((outer) => {
    const span = spanOf(outer, context);
    const node = outer.type === 'type' ? childrenOf(outer)[0]! : outer;
    if (node.type === 'keyword_argument') {
      const value = toExpression(field(node, 'value'), context);
      return { keyword: field(node, 'name').text, value, ...span };
    }
    if (!node.type.includes('splat')) return { value: toExpression(node, context), ...span };
    const spread = node.firstChild!.type === '**' ? '**' : '*';
    return { spread, value: toExpression(childrenOf(node)[0]!, context), ...span };
  });
}

function toPair(node: Node, context: Context): Pair {
  const span = spanOf(node, context);
  if (node.type === 'pair') {
    const key = toExpression(field(node, 'key'), context);
    return { key, value: toExpression(field(node, 'value'), context), ...span };
  }
  const value = node.type === 'dictionary_splat' ? childrenOf(node)[0]! : node;
  return { key: undefined, value: toExpression(value, context), ...span };
}

function toClause(node: Node, context: Context): Clause {
  return {
    target: optionalExpression(node.childForFieldName('left'), context),
    value: toExpression(childrenOf(node).at(-1)!, context),
  };
}

function toLambda(node: Node, value: Expression, context: Context): FunctionDefinition {
  const span = spanOf(node, context);
  const body: Statement[] = [{ kind: 'return', value, ...span }];
  return {
    kind: 'function',
    name: '<lambda>',
    keywordStart: span.start,
    decorators: [],
    parameters: toParameters(node.childForFieldName('parameters'), context),
    returns: undefined,
    bodyStart: value.start,
    body: () => body,
    ...span,
  };
}

export function toParameters(list: Node | null, context: Context): Parameter[] {
  const parameters: Parameter[] = [];
  let plain: Parameter['mode'] = 'positional';
  for (const node of childrenOf(list)) {
    if (node.type === 'positional_separator') continue;
    const head = node.type.endsWith('_parameter') ? node.firstNamedChild! : node;
    const [, stars, name] = /^(\**)\s*(.*)/s.exec(head.text)!;
    if (name) {
      parameters.push({
        name,
        mode: stars === '*' || stars === '**' ? stars : plain,
        annotation: optionalExpression(node.childForFieldName('type'), context),
        value: optionalExpression(node.childForFieldName('value'), context),
        ...spanOf(node, context),
      });
    }
    if (stars) plain = 'keyword';
  }
  return parameters;
}
