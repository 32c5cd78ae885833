import { append } from '../../../collections.js';
import { is, type Class } from '../evaluate/values.js';
import type {
  ClassDefinition,
  Expression,
  FunctionDefinition,
  Span,
  Statement,
} from '../python/ast.js';
import { MAPPING, SEQUENCE } from '../schema/library-types.js';
import type { Generation } from '../schema/node.js';
import type { Described } from '../tools/describe.js';
import type { References, Setting } from './references.js';
import { bindingOf, isInside, keyOf, lastName } from './syntax.js';

/** Where a piece of a type ends up, through the aliases and models that hold it. */
export type Use = Setting &
  (
    | { readonly kind: 'parameter'; readonly handler: FunctionDefinition; readonly name: string }
    /** In the input schema that a low-level server hands over. */
    | { readonly kind: 'schema' }
    /** In a tool's return type. */
    | { readonly kind: 'result' }
    /** In an annotation that only type checkers read. */
    | { readonly kind: 'hint' }
    /** Makes, parses or tests an instance. */
    | { readonly kind: 'instance' }
    /** Anything that is not known to be one of those. */
    | { readonly kind: 'other' }
  );

export interface Uses {
  readonly all: readonly Use[];
  readonly byKind: ReadonlyMap<Use['kind'], readonly Use[]>;
  /** The parameters, fields and variables that are declared with it. */
  readonly declared: ReadonlySet<string>;
  /** The fields through which a model reaches it, however deep. */
  readonly fields: ReadonlySet<string>;
  /** A class on the way has a subclass. */
  readonly isInherited: boolean;
  /** An alias on the way is put into another type, or declared with a `Field` after `=`. */
  readonly isWrapped: boolean;
}

/** A name that stands for a type with the piece in it. */
interface Holder extends Setting {
  readonly kind: 'holder';
  readonly name: string;
  readonly statement: Statement;
  readonly field?: string;
}

/** With the name of the parameter, field or variable that is declared there. */
type Found = (Use | Holder) & { readonly declares?: string };

/** Calls that only put their arguments into a type. */
const TYPE_CALLS = /^(Field|field|WithJsonSchema|TypeAliasType|dict)$/;
const PARSERS = /^(model_validate(_json|_strings)?|model_construct)$/;
/** Decorators that make no schema of what they are given. */
const PLAIN_DECORATORS =
  /^(dataclass|final|with_config|model|(static|class|abstract)method|(cached_)?property|overload|override|(lru_)?cache|wraps|(async)?contextmanager|(field|model)_validator)$/;

/** Gives the uses of whatever is written at a span. The same holder gives the same object. */
export function createUseFinder(
  references: References,
  tools: readonly Described[],
): (span: Span) => Uses {
  const handlers = new Set<string>();
  const schemas = new Map<string, Span[]>();
  /** The models that are taken for tools, since no tool is in sight. */
  const presumed = new Set<string>();
  for (const tool of tools) {
    if (tool.kind !== 'read') continue;
    const { origin } = tool;
    const span = origin.kind === 'model' ? origin.generation.call : tool.span;
    if (origin.kind === 'parameters') handlers.add(keyOf(origin.handler.definition));
    else if (origin.kind === 'model' && isPresumed(origin.generation))
      presumed.add(keyOf((origin.generation.type as Class).definition!));
    else append(schemas, span.source.file, span);
    if (origin.kind === 'literal') append(schemas, tool.schema.span.source.file, tool.schema.span);
  }
  const known = new Map<string, Uses>();
  const helpers = new Map<string, boolean>();

  /** A function that no framework gets to see: it is only ever called. */
  function isHelper(definition: FunctionDefinition): boolean {
    const { name, source } = definition;
    if (!helpers.has(keyOf(definition))) {
      const isPlain = hasPlainDecorators(definition);
      helpers.set(keyOf(definition), isPlain && references.to(name, source.file).every(callAt));
    }
    return helpers.get(keyOf(definition))!;
  }

  /** `isClass` says that the name there is a class's. An alias that is called must stay as it is. */
  function classify(setting: Setting, isClass: boolean): Found {
    const { span, statements, expressions } = setting;
    const [statement, outer] = [statements.at(-1), statements.at(-2)];
    if (schemas.get(span.source.file)?.some((each) => isInside(span, each)))
      return { ...setting, kind: 'schema' };
    if (isClass && makesInstance(setting)) return { ...setting, kind: 'instance' };
    const other = { ...setting, kind: 'other' } as const;
    if (!statement || !isInType(expressions)) return other;

    if (statement.kind === 'function') {
      if (statement.decorators.includes(expressions[0]!)) return other;
      const name = statement.parameters.find((each) => isInside(span, each))?.name;
      const declares = name === undefined ? {} : { declares: name };
      if (!handlers.has(keyOf(statement)))
        return isHelper(statement) ? { ...setting, ...declares, kind: 'hint' } : other;
      return name === undefined
        ? { ...setting, kind: 'result' }
        : { ...setting, ...declares, kind: 'parameter', handler: statement, name };
    }
    if (statement.kind === 'class')
      return hasPlainDecorators(statement) && !statement.decorators.includes(expressions[0]!)
        ? { ...setting, kind: 'holder', name: statement.name, statement }
        : other;
    if (statements.findLast(isScope)?.kind === 'class') {
      if (statement.kind !== 'declare' || outer?.kind !== 'class' || !hasPlainDecorators(outer))
        return other;
      const field = statement.name;
      return {
        ...setting,
        kind: 'holder',
        name: outer.name,
        statement: outer,
        field,
        declares: field,
      };
    }
    if (statement.kind === 'declare' && statement.annotation === expressions[0])
      return { ...setting, kind: 'hint', declares: statement.name };
    const binding = bindingOf(statement);
    return binding ? { ...setting, kind: 'holder', name: binding.name, statement } : other;
  }

  function follow(start: Found): Uses {
    const all: Use[] = [];
    let [isInherited, isWrapped] = [false, false];
    const [declared, fields, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
    /** For each tool and model, the one parameter or field that leads to the piece. */
    const routes = new Map<string, string>();
    const pending = [{ found: start, isDeclared: false, isAside: false }];
    for (const { found, isDeclared, ...above } of pending) {
      const { declares, statements } = found;
      if (declares !== undefined && !isDeclared) declared.add(declares);
      const scope = found.kind === 'holder' ? found.statement : statements.at(-1);
      const key = scope ? keyOf(scope) : '';
      if (declares !== undefined && !routes.has(key)) routes.set(key, declares);
      // No header comes from an item of a list, or from a second argument of the same tool.
      const isSecond = declares !== undefined && routes.get(key) !== declares;
      const isAside = above.isAside || isSecond || (found !== start && isInContainer(found));
      if (found.kind !== 'holder') {
        const isInput = found.kind === 'parameter' || (found.kind === 'schema' && isDeclared);
        all.push(isAside && isInput ? { ...found, kind: 'other' } : found);
        continue;
      }

      const { name, statement, field } = found;
      if (field !== undefined && found !== start) fields.add(field);
      if (seen.size === seen.add(`${isAside} ${key}`).size) continue;
      const settings = references.to(name, statement.source.file);
      const own = { span: statement, statements: [statement], expressions: [] };
      const isClass = statement.kind === 'class';
      if (presumed.has(key)) all.push({ ...own, kind: isAside ? 'other' : 'schema' });
      // A class that nothing here uses is for someone else.
      else if (isClass && settings.length === 0) all.push({ ...own, kind: 'other' });
      isInherited ||= isClass && field === undefined;
      isWrapped ||= !isClass && !settings.every(standsAlone);
      const next = { isDeclared: isDeclared || field !== undefined, isAside };
      for (const setting of settings) pending.push({ ...next, found: classify(setting, isClass) });
    }
    const byKind = new Map<Use['kind'], Use[]>();
    for (const use of all) append(byKind, use.kind, use);
    return { all, byKind, declared, fields, isInherited, isWrapped };
  }

  return (span) => {
    const found = classify(references.at(span), false);
    if (found.kind !== 'holder') return follow(found);
    const key = `${found.field}:${keyOf(found.statement)}`;
    if (!known.has(key)) known.set(key, follow(found));
    return known.get(key)!;
  };
}

/** The call of the name at `setting`, if it is called there. */
export function callAt({
  expressions,
}: Setting): Extract<Expression, { kind: 'call' }> | undefined {
  const parent = expressions.at(-2);
  return parent?.kind === 'call' && parent.callee === expressions.at(-1) ? parent : undefined;
}

/** The functions that are given what is at `setting`: `mcp.tool` and `logged` in `mcp.tool(logged(go))`. */
export function takersAt({ expressions }: Setting): Expression[] {
  return expressions.flatMap((each) => (each.kind === 'call' ? [each.callee] : []));
}

/** What a function is handed to, as a decorator or by a call. For a tool, one of them registers it. */
export function wrappersOf(references: References, definition: FunctionDefinition): Expression[] {
  const handedOn = references
    .to(definition.name, definition.source.file)
    .filter((each) => !callAt(each));
  return [...definition.decorators, ...handedOn.flatMap(takersAt)];
}

function isPresumed({ type, call }: Generation): boolean {
  return is(type, 'class') && type.definition !== undefined && isInside(call, type.definition);
}

function standsAlone({ span, statements, expressions }: Setting): boolean {
  const statement = statements.at(-1);
  const declaration =
    statement?.kind === 'function'
      ? statement.parameters.find((each) => isInside(span, each))
      : statement?.kind === 'declare'
        ? statement
        : undefined;
  const [type, inner] = expressions;
  const isBare = !inner && (type?.kind !== 'constant' || /^[\w.]+$/.test(String(type.value)));
  return isBare && (declaration?.value?.kind ?? 'constant') === 'constant';
}

function isInContainer({ expressions }: Setting): boolean {
  return expressions.slice(0, -1).some((each) => {
    const head = each.kind === 'subscript' ? lastName(each.object) : '';
    return SEQUENCE.test(head) || MAPPING.test(head) || /^[tT]uple$/.test(head);
  });
}

function isScope({ kind }: Statement): boolean {
  return kind === 'class' || kind === 'function';
}

function hasPlainDecorators({ decorators }: ClassDefinition | FunctionDefinition): boolean {
  return decorators.every((each) =>
    PLAIN_DECORATORS.test(lastName(each.kind === 'call' ? each.callee : each)),
  );
}

/** `Site(…)`, `Site.model_validate(…)` or `isinstance(x, Site)`. */
function makesInstance(setting: Setting): boolean {
  const [parent, inner] = [setting.expressions.at(-2), setting.expressions.at(-1)];
  if (lastName(inner) === '') return false;
  if (parent?.kind === 'attribute') return PARSERS.test(parent.name);
  return (
    callAt(setting) !== undefined ||
    (parent?.kind === 'call' && /^(isinstance|cast)$/.test(lastName(parent.callee)))
  );
}

/** Whether the innermost expression is only put into a type by those around it. */
function isInType(expressions: readonly Expression[]): boolean {
  const isPart = (outer: Expression, at: number): boolean => {
    if (outer.kind === 'call') return TYPE_CALLS.test(lastName(outer.callee));
    if (outer.kind === 'binary') return outer.operator === '|';
    // `Page[int]` is a type, and `SETTINGS["key"]` takes a constant apart.
    if (outer.kind === 'subscript' && outer.object === expressions[at + 1])
      return outer.items.every(({ value }) => value.kind !== 'constant');
    return outer.kind === 'subscript' || outer.kind === 'dict' || outer.kind === 'list';
  };
  const kind = expressions.at(-1)?.kind;
  return (
    kind !== undefined &&
    !['other', 'lambda', 'comprehension', 'template', 'walrus', 'yield'].includes(kind) &&
    expressions.slice(0, -1).every(isPart)
  );
}
