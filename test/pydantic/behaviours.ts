import { dice } from './programs.js';

/** A tool, and how to put a value where its header is. */
export interface Probe {
  tool: string;
  /** With no value, the argument is left out. */
  argumentsWith: (...value: unknown[]) => object;
  valid: string | number;
  isRequired: boolean;
}

const HEAD = `import json
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Literal, Optional

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    TypeAdapter,
    WrapValidator,
    field_validator,
    model_validator,
)
from typing_extensions import TypedDict


class Tier(str, Enum):
    EU = "eu"


def forbid(value):
    if value is None:
        raise ValueError("not allowed")
    return value


def stand_in(value):
    return "home" if value is None else value


def trim(value):
    return value.strip() if isinstance(value, str) else value + 0


def sent(name):
    return Field(json_schema_extra={"x-mcp-header": name})


def seen_by_others(hint, *values):
    adapter = TypeAdapter(hint)
    results = []
    for value in values:
        try:
            results.append(repr(adapter.validate_python(value)))
        except Exception as error:
            results.append(type(error).__name__)
    plain = lambda node: {k: v for k, v in node.items() if k != "x-mcp-header"}
    return repr((results, json.loads(json.dumps(adapter.json_schema()), object_hook=plain)))
`;

/**
 * Seeded servers whose tools take a nullable `zone` or `site.zone`, with validators, subclasses
 * and other users. Each of `others` is a tool that tells how one such user sees a declaration.
 */
export function randomBehaviours(
  seed: number,
  count: number,
  library: string,
  isAnnotated: boolean,
) {
  const { roll, pick } = dice(seed);
  const [types, tools, users] = [[], [], []] as string[][] as [string[], string[], string[]];
  const names = new Set<string>();
  const probes: Probe[] = [];
  const others: string[] = [];

  for (let n = 0; n < count; n++) {
    const define = (name: string, text: string) => (names.add(name), types.push(text), name);
    const [base, valid] = pick<[string, string | number]>(
      ['str', 'eu'],
      ['str', 'eu'],
      ['int', 7],
      ['Literal["eu", "us"]', 'eu'],
      ['Tier', 'eu'],
    );
    const annotation = isAnnotated
      ? pick('Field(json_schema_extra={"x-mcp-header": "Zone"})', 'sent("Zone")')
      : pick('Field(title="Z")', '');
    const annotated = (type: string, ...items: string[]) =>
      items.some(Boolean) ? `Annotated[${[type, ...items].filter(Boolean).join(', ')}]` : type;
    const aliased = (name: string, type: string) =>
      roll(2) ? define(name, `${name} = ${type}`) : type;

    const isInside = roll(3) === 0;
    const arm = aliased(
      `Arm${n}`,
      annotated(base, isInside ? annotation : '', pick('', '', 'BeforeValidator(trim)')),
    );
    const type = aliased(
      `Zone${n}`,
      annotated(
        pick(`${arm} | None`, `Optional[${arm}]`),
        base === 'str' ? pick('', 'Field(max_length=4)') : '',
        isInside ? '' : annotation,
        pick(
          '',
          '',
          '',
          'AfterValidator(forbid)',
          'AfterValidator(stand_in)',
          'WrapValidator(lambda v, next: [next(v)])',
        ),
      ),
    );

    const kind = pick('parameter', 'parameter', 'model', 'model', 'dataclass', 'dict');
    const isRequired = kind === 'dict' || roll(3) > 0;
    const declaration = `zone: ${type}${isRequired ? '' : ' = None'}`;
    const classes: [string, object][] = [];
    if (kind !== 'parameter') {
      const methods = {
        model: [
          '',
          '',
          '    @field_validator("zone")\n    @classmethod\n    def check(cls, v):\n        return stand_in(v)',
          `    @model_validator(mode="before")\n    @classmethod\n    def look(cls, data):\n        return {**data, "n": int(data${isRequired ? '["zone"]' : '.get("zone")'} is None)}`,
          '    def model_post_init(self, _):\n        self.n = len(self.model_fields_set)',
        ],
        dataclass: ['', '    def __post_init__(self):\n        self.zone = stand_in(self.zone)'],
      }[kind as string] ?? [''];
      const header = (name: string, parent?: string) =>
        kind === 'dataclass'
          ? `@dataclass\nclass ${name}${parent ? `(${parent})` : ''}:`
          : `class ${name}(${parent ?? (kind === 'dict' ? 'TypedDict' : 'BaseModel')}):`;
      const body = [
        `    ${declaration}`,
        kind === 'model' ? '    n: int = 0' : '',
        pick(...methods),
      ];
      classes.push([
        define(`Site${n}`, [header(`Site${n}`), ...body.filter(Boolean)].join('\n')),
        {},
      ]);
      if (roll(3) === 0 && (isRequired || kind !== 'dataclass')) {
        const rack = define(`Rack${n}`, `${header(`Rack${n}`, `Site${n}`)}\n    rack: int`);
        if (roll(2)) classes.push([rack, { rack: 1 }]);
      }
    }

    for (let use = 0, uses = 1 + roll(2); use < uses; use++) {
      const tool = `t${n}_${use}`;
      const [site, rest] = classes[use % classes.length] ?? [];
      const own =
        base === 'str' && roll(3) === 0
          ? declaration.replace(type, annotated(type, 'Field(min_length=1)'))
          : declaration;
      const parameter = site ? `site: ${site}${pick('', '', ' | None')}` : own;
      const after = isRequired && roll(3) === 0;
      const shown = !site
        ? 'zone'
        : kind === 'model'
          ? pick('site', 'site.zone', 'site.model_dump(exclude_unset=True)')
          : 'site';
      tools.push(
        `@mcp.tool()\ndef ${tool}(${parameter}${after ? ', q: int' : ''}) -> str:\n    return repr(${shown})`,
      );
      const argumentsWith = (...value: unknown[]) => {
        const zone = value.length > 0 ? { zone: value[0] } : {};
        return { ...(site ? { site: { ...zone, ...rest } } : zone), ...(after && { q: 1 }) };
      };
      probes.push({ tool, argumentsWith, valid, isRequired });
    }

    const shared = pick(
      ...[`Arm${n}`, `Zone${n}`, `Site${n}`, `Rack${n}`].filter((name) => names.has(name)),
      undefined,
    );
    if (shared && roll(2)) {
      others.push(`other${n}`);
      users.push(
        `def other${n}() -> str:\n    return seen_by_others(${shared}, None, {}, {"rack": 1}, {"zone": None})`,
      );
    }
  }

  const imports = `from models import (${[...names, 'Tier', 'forbid', 'seen_by_others', 'sent', 'stand_in', 'trim'].join(', ')})`;
  const server = library === 'mcp' ? 'mcp.server import MCPServer' : 'fastmcp import FastMCP';
  const join = (...parts: string[]) => `${parts.join('\n\n\n')}\n`;
  const files = {
    'models.py': join(HEAD, ...types),
    'others.py': join(imports, ...users),
    'server.py': join(
      `from typing import Annotated, Literal, Optional\n\nfrom ${server} as Server\nfrom pydantic import AfterValidator, BeforeValidator, Field, WrapValidator\n\nimport others\n${imports}\n\nmcp = Server("random")`,
      ...tools,
      ...others.map((name) => `mcp.tool()(others.${name})`),
    ),
  };
  return { files, probes, others };
}
