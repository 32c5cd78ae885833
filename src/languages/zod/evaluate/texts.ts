import type { TS } from '../syntax.js';
import { adopt } from './containers.js';
import { LIMITS, spend } from './limits.js';
import { type Machine } from './machine.js';
import { Closure, computed, force, isPrimitive, Native, type Value } from './values.js';

const METHODS = new Set(
  `at charAt concat endsWith includes indexOf lastIndexOf padEnd padStart repeat replace replaceAll
  slice split startsWith substring toLowerCase toString toUpperCase trim trimEnd trimStart`.split(
    /\s+/,
  ),
);

/** The methods of strings that names are put together with. */
export function textMethod(machine: Machine, text: string, name: string, node: TS.Node): Value {
  if (name === 'length') return text.length;
  if (/^\d+$/.test(name)) return text[Number(name)];
  if (!METHODS.has(name)) return computed(node, [text]);

  return new Native((site) => {
    const args = site.args.map(force);
    const unknown = computed(site.node, [text, ...args]);
    if (!isAffordable(text, name, args)) return unknown;
    let isExact = true;
    const replacer =
      (closure: Closure) =>
      (...parts: unknown[]) => {
        const result = force(machine.call(closure, { node, args: parts.filter(isPrimitive) }));
        isExact &&= typeof result === 'string' && result.length < SHORT;
        return isExact ? result : '';
      };
    const method = Reflect.get(String.prototype, name) as (...given: unknown[]) => unknown;
    const given = args.map((arg) => (arg instanceof Closure ? replacer(arg) : arg));
    const result = attempt(() => method.apply(text, given));
    spend(machine, (text.length + (typeof result === 'string' ? result.length : 0)) >> 8);
    return isExact && result !== undefined ? adopt(machine, result, node) : unknown;
  });
}

function attempt(run: () => unknown): unknown {
  try {
    return run();
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return undefined;
    throw error;
  }
}

const SHORT = 200;

/** Rules out a result that is huge, and a regular expression that could backtrack for long. */
function isAffordable(text: string, name: string, args: readonly Value[]): boolean {
  const [first, second] = args;
  if (first instanceof RegExp) {
    const quantifiers = first.source.match(/[*+?{]/g) ?? [];
    if (text.length > SHORT || quantifiers.length > 2 || /\)[*+{]|\|.*\|.*\|/.test(first.source))
      return false;
  } else if (!isPrimitive(first)) return false;
  if (name.startsWith('replace')) {
    if (second instanceof Closure) return text.length < SHORT;
    return (
      typeof second === 'string' &&
      !/\$[`']/.test(second) &&
      text.length * (second.length + 1) < LIMITS.length
    );
  }
  if (!args.slice(1).every(isPrimitive)) return false;
  if (name === 'repeat') return text.length * Number(first) < LIMITS.length;
  if (name === 'concat')
    return args.reduce<number>((sum, arg) => sum + String(arg).length, text.length) < LIMITS.length;
  return !name.startsWith('pad') || Number(first) < LIMITS.length;
}
