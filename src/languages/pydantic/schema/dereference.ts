import { is, type Value } from '../evaluate/values.js';
import { definitionName, splitDefinitions, type Node } from './node.js';

/** FastMCP's own limits, past which it leaves the references as they are. */
const MAX_NODES = 100_000;
const MAX_DEPTH = 128;

interface Inlined {
  readonly value: Value;
  readonly size: number;
}

/** The schema as FastMCP lists it: with every reference inlined, unless there is recursion. */
export function dereference(whole: Node): Node {
  const { root, definitions } = splitDefinitions(whole);
  if (definitions.size === 0) return whole;
  const done = new Map<Value, Inlined>();
  let possible = true;

  function inline(value: Value, depth: number): Inlined {
    // Recursion shows as endless depth.
    possible &&= depth <= MAX_DEPTH;
    if (!possible || (!is(value, 'dict') && !is(value, 'list'))) return { value, size: 1 };
    const known = done.get(value);
    if (known) return known;

    let size = 1;
    const inner = (member: Value): Value => {
      const inlined = inline(member, depth + 1);
      size += inlined.size;
      return inlined.value;
    };
    const result = is(value, 'list')
      ? { ...value, items: value.items.map(inner) }
      : merged(value, inner);
    possible &&= size <= MAX_NODES;
    done.set(value, { value: result, size });
    return { value: result, size };
  }

  function merged(site: Node, inner: (member: Value) => Value): Node {
    const definition = definitions.get(definitionName(site) ?? '');
    const target = definition && (inner(definition) as Node);
    const entries = new Map(target?.entries);
    for (const [key, entry] of site.entries) {
      if (key !== '$ref' || !target) entries.set(key, { ...entry, value: inner(entry.value) });
    }
    return { ...target, ...site, entries };
  }

  const { value } = inline(root, 0);
  return possible ? (value as Node) : whole;
}
