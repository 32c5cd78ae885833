import type { Rule } from '../../analyze/finding.js';

type Remedies = Partial<Record<Rule, string>>;

/** `npm run test:clients` follows those for a type array and a reference on real Rust and Go servers. */
export const RUST: Remedies = {
  'ambiguous-type':
    'For an Option<String>, add #[serde(default, skip_serializing_if = "Option::is_none")] and ' +
    '#[schemars(with = "String")] to the field, and likewise for another type. ' +
    'For an enum or a newtype, add "type" = "string" to the same extend(…).',
  'invalid-type': 'Make the field a String, an integer type or a bool.',
  unreachable:
    'Put #[schemars(inline)] on each struct that leads to the field, and remove the annotation ' +
    'from a field that is reached through a Vec, a map or an enum.',
  'unsafe-integer': 'Use i32 or u32, or keep #[schemars(range(…))] within ±(2^53−1).',
};

export const GO: Remedies = {
  'ambiguous-type':
    'A pointer such as *string gives a type array. Use string, with omitempty in its json tag. ' +
    'In a schema that is written out, give one type.',
  'invalid-type': 'Make the field a string, an integer type or a bool.',
  unreachable:
    'Write the schema out under Properties in place of Ref or AnyOf, and remove the annotation ' +
    'from a field that is reached through a slice or a map.',
};

export const CSHARP: Remedies = {
  'ambiguous-type':
    'A nullable parameter such as string? gives a type array, which only the C# client takes. ' +
    'Use string, with a default such as "" if it may be left out.',
  'invalid-type': 'Make the parameter a string, an integer type or a bool.',
};

export const JVM: Remedies = {
  'ambiguous-type': 'Give the parameter one type: String, Integer, Long or Boolean.',
  'invalid-type': 'Make the parameter a String, an Integer, a Long or a Boolean.',
};

export const DATA: Remedies = {
  'ambiguous-type':
    'Give the property one type, without null, and leave it out of required if it is optional.',
  'invalid-type': 'Give the property the type string, integer or boolean.',
  unreachable:
    'Write the annotated property out in place, under properties alone, with no $ref or anyOf on the way.',
};
