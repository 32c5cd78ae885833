import fc from 'fast-check';

export function dice(seed: number) {
  const rolls: number[] = [];
  const roll = (sides: number) => {
    if (rolls.length === 0)
      rolls.push(...fc.sample(fc.noBias(fc.nat()), { seed: (seed += 7919), numRuns: 500 }));
    return rolls.pop()! % sides;
  };
  return { roll, pick: <T>(...options: T[]) => options[roll(options.length)]! };
}

/** Arguments that mostly fit the schema, with a wrong or a missing value here and there. */
export function randomArguments(root: any, seed: number, count: number) {
  const { roll, pick } = dice(seed);
  const value = (schema: any, depth: number): unknown => {
    if (depth > 12 || roll(15) === 0)
      return pick<unknown>(null, 'a', 'ab', 1, 2.5, 2 ** 55, true, {});
    if (schema.$ref) return value(root.$defs[schema.$ref.split('/').pop()], depth + 1);
    if (schema.anyOf ?? schema.oneOf)
      return value(pick(...(schema.anyOf ?? schema.oneOf)), depth + 1);
    if (schema.items) return roll(2) ? [] : [value(schema.items, depth + 1)];
    if (!schema.properties) {
      const plain: any = { string: 'ab', integer: 2, number: 2, boolean: true };
      return schema.const ?? (schema.enum ? pick(...schema.enum) : (plain[schema.type] ?? null));
    }
    const present = Object.entries(schema.properties).filter(() => roll(10) > 0);
    return Object.fromEntries(present.map(([name, member]) => [name, value(member, depth + 1)]));
  };
  return Array.from({ length: count }, () => value(root, 0));
}

/** Seeded random servers. Each tool has its own types, so that one fault hides no other. */
export function randomServer(seed: number, tools: number, library: 'mcp' | 'fastmcp') {
  const { roll, pick } = dice(seed);
  const lines: string[] = [];
  let count = 0;
  let classes: string[] = [];

  const define = (prefix: string, text: (name: string) => string) => {
    const name = `${prefix}${++count}`;
    lines.push(text(name));
    return name;
  };
  const extra = () => {
    const name = `H${++count}`;
    return `json_schema_extra=${pick(`{"x-mcp-header": "${name}"}`, `header("${name}")`, `adds("${name}")`)}`;
  };
  const optional = (type: string) =>
    pick(`${type} | None`, `Optional[${type}]`, `Union[None, ${type}]`);

  const scalar = (): string =>
    pick(
      () => pick('str', 'int', 'bool', 'UUID', 'date', 'PositiveInt', 'StrictStr'),
      () => pick('str', 'int', 'str', 'int', 'float', 'Union[str, int]', 'Any'),
      () =>
        pick(
          'Literal["a"]',
          'Literal[1, 2]',
          'Literal["a", None]',
          'Union[Literal["a"], Literal["b"]]',
        ),
      () =>
        pick(
          'Annotated[str, Field(min_length=2)]',
          'Annotated[float, Field(multiple_of=2)]',
          'Annotated[int, Le(2**60)]',
        ),
      () =>
        define(
          'E',
          (name) => `class ${name}(${pick('str, Enum', 'Enum')}):\n    A = "a"\n    B = "b"`,
        ),
      () =>
        define(
          'E',
          (name) => `class ${name}(${pick('IntEnum', 'Enum')}):\n    A = auto()\n    B = auto()`,
        ),
      () =>
        define('A', (name) => `${name} = TypeAliasType("${name}", ${pick('str', 'int | None')})`),
      () => define('R', (name) => `class ${name}(RootModel[${pick('str', 'int')}]):\n    pass`),
    )();

  /** A type and what follows it. Fields of a TypedDict have no defaults. */
  function declaration(depth: number, defaults: boolean): string {
    const isLeaf = depth === 0 || roll(5) < 3;
    let type = isLeaf ? scalar() : structure(depth - 1);
    let annotated = isLeaf && roll(3) > 0;
    if (annotated && roll(4) === 0) {
      annotated = false;
      type = `Annotated[${type}, Field(${extra()})]`;
      const inner = type;
      if (roll(2))
        type = define('A', (name) =>
          pick(`${name} = ${inner}`, `${name} = TypeAliasType("${name}", ${inner})`),
        );
    }
    if (roll(8) === 0) type = `Annotated[${type}, AfterValidator(same)]`;
    const nullable = roll(2) === 0;
    if (nullable) type = optional(type);
    const fallback = defaults && nullable && roll(5) > 0 ? 'None' : undefined;
    if (annotated && defaults && roll(2))
      return `${type} = Field(${fallback ?? '...'}, ${extra()})`;
    if (annotated) type = `Annotated[${type}, Field(description="d", ${extra()})]`;
    return fallback ? `${type} = ${fallback}` : type;
  }

  function structure(depth: number): string {
    if (classes.length > 0 && roll(8) === 0)
      return pick(`list[${pick(...classes)}]`, pick(...classes));
    const kind = pick(
      'model',
      'model',
      'model',
      'recursive',
      'generic',
      'union',
      'dataclass',
      'dict',
    );
    const fields = Array.from(
      { length: 1 + roll(2) },
      (_, at) => `    the_f${at}: ${declaration(depth, kind !== 'dict')}`,
    );
    const head = (name: string) =>
      ({
        dataclass: `@dataclass(kw_only=True)\nclass ${name}:`,
        dict: `class ${name}(TypedDict, total=${pick('True', 'False')}):`,
        generic: `class ${name}(BaseModel, Generic[T]):\n    item: T`,
        recursive: `class ${name}(BaseModel):\n    next: ${pick(`Optional["${name}"] = None`, `list["${name}"] = []`)}`,
      })[kind as string] ??
      `class ${name}(${pick('BaseModel', 'Camel', 'BaseModel, extra="forbid"')}):`;
    const made = define('M', (name) => [head(name), ...fields].join('\n'));
    if (kind === 'generic') return `${made}[${scalar()}]`;
    // Which aliases a dataclass or a TypedDict gets under two models is up to Pydantic's order.
    if (kind === 'model' || kind === 'recursive') classes.push(made);
    if (kind !== 'union') return made;
    const arms = ['a', 'b'].map((tag) =>
      define('M', (name) => `class ${name}(${made}):\n    tag: Literal["${tag}"]`),
    );
    const union = `Union[${arms.join(', ')}]`;
    return pick(union, `Annotated[${union}, Field(discriminator="tag")]`, `Union[${made}, str]`);
  }

  for (let tool = 0; tool < tools; tool++) {
    classes = [];
    const parameters = Array.from(
      { length: 1 + roll(2) },
      (_, at) => `    p${at}: ${declaration(2, true)},`,
    );
    lines.push(
      `@mcp.tool()\ndef tool${tool}(\n    *,\n${parameters.join('\n')}\n) -> str:\n    return ""`,
    );
  }
  const server = library === 'mcp' ? 'mcp.server import MCPServer' : 'fastmcp import FastMCP';
  return `from dataclasses import dataclass
from datetime import date
from enum import Enum, IntEnum, auto
from typing import Annotated, Any, Generic, Literal, Optional, TypeVar, Union
from uuid import UUID

from annotated_types import Le
from ${server} as Server
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, RootModel, StrictStr
from pydantic.alias_generators import to_camel
from typing_extensions import TypeAliasType, TypedDict

mcp = Server("random")
T = TypeVar("T")

def same(value):
    return value

def header(name):
    return {"x-mcp-header": name}

def adds(name):
    return lambda schema: schema.update(header(name))

class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

${lines.join('\n\n')}
`;
}
