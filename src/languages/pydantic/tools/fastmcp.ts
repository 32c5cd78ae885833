import { iterate } from '../evaluate/containers.js';
import type { Machine } from '../evaluate/machine.js';
import { namesOf } from '../evaluate/reflection.js';
import {
  argument,
  given,
  is,
  nameOf,
  native,
  optionsOf,
  plain,
  unknown,
  valueIn,
  valuesOf,
  type Arguments,
  type External,
  type Value,
} from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { entriesOf } from '../schema/node.js';
import { functionTool, identityOfTool } from './register.js';
import type { Observations, Registration } from './registration.js';
import { isProvider, isServer } from './servers.js';

const CHANGES = 'changes the arguments of a tool';

/** What only FastMCP has: standalone tools, mixins, derived tools and servers inside servers. */
export function callFastMcp(
  machine: Machine,
  seen: Observations,
  callee: External,
  call: Arguments,
): Value | undefined {
  const { name, owner = null } = callee;
  const method = name.slice(name.lastIndexOf('.') + 1);
  if (/^fastmcp\.[\w.]*\b(mcp_)?tool$/.test(name) && !name.includes('FastMCP')) {
    const mark = (target: Value, options: Arguments): Value => {
      const tool = functionTool(machine, callee, target, options);
      if (tool) seen.made.set(identityOfTool(target)!, tool);
      return target;
    };
    const [first, ...rest] = call.positional;
    if (is(first, 'function')) return mark(first, { ...call, positional: rest });
    return native(call.span, ({ positional: [target = null] }) => mark(target, call));
  }
  if (/^register_(all|tools)$/.test(method) && is(owner, 'object')) {
    registerMixin(
      machine,
      seen,
      owner,
      call,
      method === 'register_all' ? 'tool_separator' : 'separator',
    );
    return null;
  }
  if (method === 'from_tool') {
    const made: Value = { ...call, kind: 'instance', callee };
    const tool = deriveTool(machine, seen, callee, call);
    if (tool) seen.made.set(made, tool);
    return made;
  }
  if (method === 'add_provider') {
    const prefix = argument(call, -1, 'namespace');
    for (const child of optionsOf(argument(call, 0, 'provider') ?? null)) {
      seen.mounts.push({ parent: owner, child, rename: (each) => prefixed(prefix, each) });
    }
    return null;
  }
  if (method === 'add_transform') {
    addTransform(seen, owner, argument(call, 0, 'transform') ?? null);
    return null;
  }
  if (method === 'add_tool_transformation') {
    addToolTransform(
      seen,
      owner,
      argument(call, 0, 'tool_name') ?? null,
      argument(call, 1, 'transformation'),
    );
    return null;
  }
  if (/^(create_proxy|as_proxy|FastMCPProvider)$/.test(method)) {
    const [child = null] = valuesOf(call);
    const parent: Value = { ...call, kind: 'instance', callee };
    if (isServer(child)) seen.mounts.push({ parent, child, rename: (each) => each });
    return parent;
  }
  if (method === 'mount' || method === 'import_server') {
    mount(seen, owner, call);
    return null;
  }
  return undefined;
}

/** `FastMCP(providers=[…], transforms=[…])`. */
export function addInitialParts(seen: Observations, server: Value, call: Arguments): void {
  const listed = (key: string): readonly Value[] =>
    iterate(argument(call, -1, key) ?? null, call.span);
  for (const child of listed('providers').filter(isProvider)) {
    seen.mounts.push({ parent: server, child, rename: (name) => name });
  }
  for (const transform of listed('transforms')) addTransform(seen, server, transform);
}

function prefixed(prefix: Value | undefined, name: string): string {
  const text = plain(prefix ?? null);
  return typeof text === 'string' && text ? `${text}_${name}` : name;
}

function addTransform(seen: Observations, server: Value, transform: Value): void {
  if (!is(transform, 'instance')) return;
  const [first] = valuesOf(transform);
  if (nameOf(transform).endsWith('.Namespace')) {
    seen.transforms.push({
      server,
      apply: (tool) => ({ ...tool, name: prefixed(first, tool.name) }),
    });
  } else if (nameOf(transform).endsWith('.ToolTransform')) {
    for (const [name, { value }] of entriesOf(first)) addToolTransform(seen, server, name, value);
  }
}

function addToolTransform(
  seen: Observations,
  server: Value,
  name: Value,
  config: Value | undefined,
): void {
  if (!is(config, 'instance')) return;
  const apply = (tool: Registration): Registration =>
    tool.name === name
      ? transformed(
          tool,
          argument(config, -1, 'name'),
          argument(config, -1, 'arguments'),
          config.span,
        )
      : tool;
  seen.transforms.push({ server, apply });
}

function registerMixin(
  machine: Machine,
  seen: Observations,
  mixin: Value,
  call: Arguments,
  separatorName: string,
): void {
  const { span } = call;
  const server = argument(call, 0, 'mcp_server');
  const prefix = plain(argument(call, 1, 'prefix') ?? null);
  const separator = argument(call, 2, separatorName);
  const before =
    typeof prefix === 'string' ? prefix + (typeof separator === 'string' ? separator : '_') : '';
  for (const name of namesOf(machine, mixin) ?? []) {
    const method = machine.attribute(mixin, name, span);
    const made = is(method, 'function') && seen.made.get(method.attributes);
    const tool = made && functionTool(machine, server, method, given(span));
    if (!tool) continue;
    seen.taken.add(made);
    seen.registrations.push({ ...tool, name: before + made.name });
  }
}

/** `Tool.from_tool(parent, name=…, transform_args={"a": ArgTransform(name="b")})`. */
function deriveTool(
  machine: Machine,
  seen: Observations,
  callee: External,
  call: Arguments,
): Registration | undefined {
  const { span } = call;
  const source = argument(call, 0, 'tool') ?? null;
  const parent =
    seen.made.get(identityOfTool(source) ?? {}) ??
    functionTool(machine, callee, source, given(span));
  if (!parent) return undefined;
  seen.taken.add(parent);
  const tool = transformed(
    parent,
    argument(call, 1, 'name'),
    argument(call, -1, 'transform_args'),
    span,
  );
  const handler = argument(call, -1, 'transform_fn');
  if (!handler) return tool;
  // It is a part of this tool, and not one more that nothing registers.
  machine.observer.escape({ kind: 'call', into: callee, values: [handler], key: null, span });
  return { ...tool, span, kind: 'unknown', cause: unknown(span, 'code', CHANGES) };
}

/** A tool under another name, with some of its arguments hidden, renamed or given other types. */
function transformed(
  parent: Registration,
  stated: Value | undefined,
  transforms: Value = null,
  span: Span,
): Registration {
  const tool = { ...parent, name: typeof stated === 'string' ? stated : parent.name };
  const unread = (): Registration => ({
    ...tool,
    span,
    kind: 'unknown',
    cause: unknown(span, 'code', CHANGES),
  });
  if (transforms === null) return tool;
  if (tool.kind !== 'function' || !is(transforms, 'dict') || transforms.open) return unread();

  const excluded = [...tool.excluded];
  const renamed = new Map(tool.renamed);
  const retyped = new Map(tool.retyped);
  const originals = new Map<Value, Value>([...renamed].map(([name, other]) => [other, name]));
  for (const [key, { value }] of transforms.entries) {
    const name = originals.get(key) ?? key;
    if (!is(value, 'instance')) return unread();
    const type = value.keywords.get('type');
    if (type) retyped.set(name, type);
    if (argument(value, -1, 'hide') === true) excluded.push(name);
    const other = argument(value, 0, 'name');
    if (typeof other === 'string') renamed.set(name, other);
  }
  return { ...tool, excluded, renamed, retyped };
}

/** Before 2.9 the prefix came first, and until 3 the namespace was called `prefix`. */
function mount(seen: Observations, parent: Value, call: Arguments): void {
  const [first, second] = [argument(call, 0, 'server'), argument(call, 1, 'namespace')].map(
    (each) => plain(each ?? null),
  );
  const [children = null, stated] =
    typeof first === 'string' ? [second, first] : [first, second ?? argument(call, -1, 'prefix')];
  const names = argument(call, 2, 'tool_names');
  const rename = (name: string): string => {
    const other = valueIn(names, name);
    return prefixed(stated, typeof other === 'string' ? other : name);
  };
  for (const child of optionsOf(children)) seen.mounts.push({ parent, child, rename });
}
