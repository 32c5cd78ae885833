import { ANNOTATION } from '../../../analyze/schema.js';
import { classAttribute, derivesFrom, outsideBases } from '../evaluate/classes.js';
import { iterate } from '../evaluate/containers.js';
import type { Machine, Observer } from '../evaluate/machine.js';
import {
  argument,
  derived,
  given,
  is,
  isCompound,
  isForeign,
  nameOf,
  native,
  packageOf,
  unknown,
  valueIn,
  valuesOf,
  type Arguments,
  type Entry,
  type External,
  type UserObject,
  type Value,
} from '../evaluate/values.js';
import { textOf } from '../python/ast.js';
import { isData } from '../python/data-files.js';
import { OTHER_FRAMEWORKS, REGISTERS } from '../python/libraries.js';
import { callPydantic } from '../schema/calls.js';
import type { Node } from '../schema/node.js';
import { mutates } from './escapes.js';
import { addInitialParts, callFastMcp } from './fastmcp.js';
import { holdingsOf, ownWrites } from './holdings.js';
import type { Reach } from './reach.js';
import { shapeOf } from './rebuilt.js';
import { addTool, functionTool, schemaTools } from './register.js';
import type { Observations, Registration } from './registration.js';
import { isServer } from './servers.js';

const TOOL_CLASS = /^(mcp|mcp_types|fastmcp)\b.*Tool$/;
const SCHEMA_MEMBER = /^(inputSchema|input_schema|parameters)$/;

/** Watches the evaluation for what makes a tool, and for where annotations go. */
export function createObserver(machine: Machine, seen: Observations, reach: Reach): Observer {
  /** `tool(handler)`, `tool(name=…)(handler)` and `add_tool(handler)`. */
  function register(callee: External, call: Arguments): Value {
    const server = callee.owner ?? callee;
    const first =
      argument(call, 0, 'fn') ?? argument(call, -1, 'name_or_fn') ?? argument(call, -1, 'tool');
    const isHandler = callee.name.endsWith('.tool')
      ? is(first, 'function') || is(first, 'object') || isForeign(first)
      : first !== undefined;
    if (!isHandler) {
      return native(call.span, ({ positional: [target = null] }) => {
        addTool(machine, seen, server, target, call);
        return target;
      });
    }
    addTool(machine, seen, server, first!, { ...call, positional: call.positional.slice(1) });
    return first!;
  }

  /** A tool that is made by itself is read even if no server is seen to get it. */
  function make(made: Value & object, tools: readonly Registration[]): Value {
    const [only, more] = tools;
    if (only && !more) seen.made.set(made, only);
    else seen.registrations.push(...tools);
    return made;
  }

  function callFramework(callee: External, call: Arguments): Value | undefined {
    const { name, owner } = callee;
    const instance = { ...call, kind: 'instance', callee } as const;
    if (/\.(add_)?tool$/.test(name)) return register(callee, call);
    if (/^(mcp|fastmcp)\b.*Tool\.from_function$/.test(name)) {
      const options = { ...call, positional: call.positional.slice(1) };
      const tool = functionTool(machine, callee, argument(call, 0, 'fn') ?? null, options);
      return make(instance, tool ? [tool] : []);
    }
    const [data] = call.positional;
    if (TOOL_CLASS.test(name.replace(/\.model_validate$/, '')) && is(data, 'dict')) {
      return make(instance, schemaTools(data.entries, call.span, false));
    }
    if (TOOL_CLASS.test(name)) return make(instance, schemaTools(call.keywords, call.span, false));
    seen.registrations.push(...schemaTools(call.keywords, call.span, true));
    if (/\.from_(fastapi|openapi)$|\.(FastApiMCP|OpenAPIProvider)$/.test(name)) {
      seen.conversions.push(call.span);
      seen.escapes.push({
        kind: 'call',
        into: unknown(call.span, 'code'),
        values: valuesOf(call),
        key: null,
        span: call.span,
      });
    }
    if (name.endsWith('.__init__') && is(owner, 'object')) owner.inherited = call;
    if (!isServer(instance)) return undefined;
    addInitialTools(instance, call);
    return instance;
  }

  function addInitialTools(server: Value, call: Arguments): void {
    addInitialParts(seen, server, call);
    const tools = argument(call, -1, 'tools') ?? null;
    for (const tool of tools === null ? [] : iterate(tools, call.span)) {
      addTool(machine, seen, server, tool, given(call.span));
    }
  }

  function construct(object: UserObject, call: Arguments): void {
    const { of, inherited = call } = object;
    if (outsideBases(of).some((base) => isForeign(base) || /^(fast)?mcp\b/.test(nameOf(base)))) {
      seen.plugins.push(object);
    }
    if (isServer(object)) addInitialTools(object, inherited);
    const members = new Map<Value, Entry>();
    for (const key of ['name', 'inputSchema', 'input_schema', 'parameters']) {
      const value = object.scope.names.get(key)?.get() ?? classAttribute(of.lineage, key);
      const entry = inherited.keywords.get(key) ?? (value && { value, span: call.span });
      if (entry) members.set(key, entry);
    }
    if (derivesFrom(of, TOOL_CLASS)) make(object, schemaTools(members, call.span, false));
    else seen.registrations.push(...schemaTools(members, call.span, true));
  }

  return {
    call(callee, call) {
      const known = callPydantic(machine, callee, call);
      if (is(known, 'dict') && (known as Node).generation) seen.generated.push(shapeOf(known));
      if (known !== undefined || OTHER_FRAMEWORKS.has(packageOf(callee))) return known;
      const { name, owner } = callee;
      if (name === 'pydantic.Field') {
        const extra = argument(call, -1, 'json_schema_extra');
        if (is(extra, 'function')) seen.hooks.add(extra.definition);
        return { ...call, kind: 'instance', callee };
      }
      const [code] = call.positional;
      if (name === 'builtins.exec' && typeof code === 'string' && REGISTERS.test(code)) {
        addTool(machine, seen, undefined, unknown(call.span, 'code'), given(call.span));
      }
      if (owner && isServer(owner)) {
        seen.users.set(
          owner,
          (seen.users.get(owner) ?? new Set<string>()).add(call.span.source.file),
        );
      }
      const own =
        packageOf(callee) === 'fastmcp' ? callFastMcp(machine, seen, callee, call) : undefined;
      return own === undefined ? callFramework(callee, call) : own;
    },
    attribute(object, name, span) {
      if (name === 'X_MCP_HEADER_KEY' && nameOf(object).startsWith('mcp.')) return ANNOTATION;
      const made = isCompound(object) ? seen.made.get(object) : undefined;
      if (made?.kind === 'function' && (name === 'name' || name === 'fn')) {
        if (name === 'fn') seen.taken.add(made);
        return name === 'fn' ? made.handler : made.name;
      }
      if (is(object, 'instance') && TOOL_CLASS.test(nameOf(object))) {
        const keys = SCHEMA_MEMBER.test(name)
          ? ['inputSchema', 'input_schema', 'parameters']
          : [name];
        const stated = keys.map((key) => object.keywords.get(key)).find(Boolean);
        if (stated) return stated.value;
      }
      const isListing = is(object, 'class')
        ? ownWrites(machine, reach, object).length > 0
        : SCHEMA_MEMBER.test(name) && !nameOf(object).startsWith('inspect.');
      if (!isListing) return undefined;
      const listing = { ...derived(object, span), span };
      seen.listings.add(listing);
      return listing;
    },
    construct,
    store(dict, key, span) {
      if (key === ANNOTATION) seen.writes.add(span);
      else if (key === 'properties' && machine.trialSince === 0) seen.schemas.add(dict);
      else if (key === 'outputSchema' || key === 'output_schema')
        seen.outputs.push(valueIn(dict, key) ?? null);
      else if (key === 'inputSchema' || key === 'input_schema') {
        // The JSON reader has those of a file that is only loaded.
        if (!isData(span.source.file)) seen.lookalikes.add(dict);
        const schema = valueIn(dict, key);
        if (is(schema, 'dict')) seen.schemas.add(schema);
      }
    },
    escape(escape) {
      const { kind, values, key } = escape;
      // What a block that never runs would hand to other code says nothing.
      if (kind === 'call' && machine.trialSince > 0 && !mutates(key)) return;
      if (kind !== 'call' || values.some((each) => isCompound(each) || each === ANNOTATION)) {
        seen.escapes.push(escape);
      }
    },
    decorate(decorator, written, target) {
      const head = textOf(written.kind === 'call' ? written.callee : written);
      if (head.endsWith('.call_tool')) {
        const off =
          is(decorator, 'instance') && decorator.keywords.get('validate_input')?.value === false;
        if (!off) seen.validating.add(written.source.file);
      }
      // `@platform.mcp_tool`, from a package that is not here, says what it does by its name.
      const isUnseen = is(decorator, 'unknown') ? !decorator.options : isForeign(decorator);
      if (isUnseen && /(^|[._])tool$/.test(head) && !/\.(add_)?tool$/.test(nameOf(decorator))) {
        addTool(machine, seen, undefined, target, given(written));
      }
    },
    bears: (span) => reach.bears(span),
    tracks: (value) =>
      value === ANNOTATION ||
      (!is(value, 'function') && holdingsOf(machine, seen, reach, value).length > 0),
  };
}
