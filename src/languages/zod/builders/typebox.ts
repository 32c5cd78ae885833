import { copyMembers, elementsOf, partOf, recordOf } from '../evaluate/containers.js';
import { newList, type Machine } from '../evaluate/machine.js';
import {
  containerOf,
  force,
  isRecord,
  Namespace,
  Native,
  unreadable,
  type Members,
  type Unknown,
  type Value,
} from '../evaluate/values.js';
import type { TS } from '../syntax.js';

export const TYPEBOX = /^(?:@sinclair\/)?typebox$/;

/** What a builder makes of its first argument, if it can be read. */
type Keywords = (machine: Machine, first: Value, node: TS.Node) => Members | undefined;

const optional = new WeakSet<object>();

const PLAIN = /^(?:String|Integer|Number|Boolean|Null)$/;
const COMPOSED: Readonly<Record<string, Keywords>> = {
  Array: (_, items) => ({ type: 'array', items }),
  Literal: (_, value) =>
    typeof value === 'object' ? undefined : { type: typeof value, const: value },
  // The versions differ in what they make of fewer than two.
  Union: (_, list, node) => (elementsOf(list, node).length > 1 ? { anyOf: list } : undefined),
  Object(machine, properties, node) {
    if (!isRecord(properties) || containerOf(properties)!.gaps.length > 0) return undefined;
    const names = Object.keys(properties).filter(
      (name) => !optional.has(force(properties[name]) as object),
    );
    const required = names.length > 0 && { required: newList(machine, node, names) };
    return { type: 'object', ...required, properties };
  },
};

/**
 * TypeBox's common builders, whose results are JSON Schemas as they are:
 * `Type.String({ 'x-mcp-header': 'Zone' })` is `{ 'x-mcp-header': 'Zone', type: 'string' }`.
 */
export function typeBox(machine: Machine, outside: Unknown): Namespace {
  const schemaOf = (node: TS.Node, options: Value, keywords: Members): Members => {
    const schema = recordOf(machine, node, []);
    copyMembers(machine, schema, options, node);
    return Object.assign(schema, keywords);
  };
  const self: Namespace = new Namespace((name) => {
    if (name === 'Type' || name === 'default') return self;
    if (PLAIN.test(name))
      return new Native(({ node, args }) => schemaOf(node, args[0], { type: name.toLowerCase() }));
    if (name === 'Optional') {
      return new Native(({ node, args }) => {
        if (!isRecord(force(args[0]))) return args[0];
        const schema = schemaOf(node, args[0], {});
        optional.add(schema);
        return schema;
      });
    }
    if (!Object.hasOwn(COMPOSED, name)) return partOf(outside, name);
    return new Native(({ node, args }) => {
      const keywords = COMPOSED[name]!(machine, force(args[0]), node);
      return keywords ? schemaOf(node, args[1], keywords) : unreadable(node, args);
    });
  });
  return self;
}
