# This file keeps its own style, whatever the rules of the project around it.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
# mypy: ignore-errors
# pyright: basic
"""Advertise x-mcp-header annotations where MCP clients accept them.

Clients drop a tool unless each annotation is on a string, integer or boolean
that "properties" keys alone lead to. Pydantic puts models and enums behind
"$ref" and optional values behind "anyOf". InlineHeaders undoes that on the
given paths of the advertised schema. Valid calls are handled as without it.

Written by mcp-header-fix, which knows this file by its code: do not edit that.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError, WrapValidator

Schema = dict[str, Any]
Resolve = Callable[[Schema], Any]
Path = Sequence[str]  # "site.zone" or ["site", "zone"]
Model = TypeVar("Model", bound=type[BaseModel])

KEY, NULL, SAFE = "x-mcp-header", {"type": "null"}, 2**53 - 1
TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null"}


class InlineHeaders:
    """Goes last in a tool parameter's type: Annotated[Job, InlineHeaders("site.zone")].

    paths: the annotated fields to send. With no arguments, the parameter itself.
    add: headers for fields that are not annotated so, as in {"Zone": "site.zone"}.
    drop: the names of headers to give up.
    optional: the paths that are required, and are to be None when left out.
    """

    def __init__(
        self,
        *paths: Path,
        add: Mapping[str, Path] | None = None,
        drop: Any = (),
        optional: Sequence[Path] = (),
    ) -> None:
        own = paths if paths or add or drop else [()]
        self.paths: list[tuple[Path, Schema]] = [(_split(path), {}) for path in own]
        self.paths += [(_split(path), {KEY: n}) for n, path in (add or {}).items()]
        self.drop, self.optional = drop, [_split(path) for path in optional]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        retrying = WrapValidator(self._retry).__get_pydantic_core_schema__
        schema = retrying(source, handler) if self.optional else handler(source)
        return _without({**schema}, "ref")  # or Pydantic moves it back into "$defs"

    def __get_pydantic_json_schema__(self, source: Any, handler: Any) -> Schema:
        return self._rewrite(handler(source), handler.resolve_ref_schema)

    def schema(self, schema: Schema) -> Schema:
        """Rewrite the result of model_json_schema()."""
        known, used = deepcopy(schema.get("$defs", {})), set[str]()
        schema = self._rewrite(_without(schema, "$defs"), lambda n: known[_name(n)])
        _erase(schema, [], lambda n: known[_name(n)], used)
        left = {name: node for name, node in known.items() if name in used}
        return {"$defs": left, **schema} if left else schema

    def model(self, model: Model) -> Model:
        """Decorate a model whose own model_json_schema() is an input schema."""
        generate = getattr(model.model_json_schema, "__func__")

        def rewritten(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
            schema = generate(cls, *args, **kwargs)
            return self.schema(schema) if cls is model else schema

        setattr(model, "model_json_schema", classmethod(rewritten))
        return model

    def fill(self, arguments: Any) -> Any:
        """Copy a call's arguments, with None at each optional path that is left out."""
        for path in self.optional:
            arguments = _fill(arguments, *path)
        return arguments

    def _retry(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        left = [path for path in self.optional if _fill(value, *path) != value]
        while left:
            try:  # as it is first, since a value may come under another alias
                return validate(deepcopy(value))
            except Exception as error:  # a validator may trip over a missing key
                errors = error.errors() if isinstance(error, ValidationError) else []
            missing = [set(e["loc"]) for e in errors if e["type"] == "missing"]
            named = [p for p in left if any(set(p) <= loc for loc in missing)] or left
            for path in named:
                value = _fill(value, *path)
            left = [path for path in left if path not in named]
        return validate(value)

    def _rewrite(self, schema: Schema, resolve: Resolve) -> Schema:
        found = [(path, _leaf(schema, path, resolve), new) for path, new in self.paths]
        leaves = [(path, leaf, new) for path, leaf, new in found if leaf]
        names = [*self.drop, *(leaf.get(KEY) for _, leaf, _ in leaves)]
        schema = _erase(schema, names, resolve, set())
        for path, leaf, new in leaves:
            schema = _declare(schema, path, leaf | new, path in self.optional, resolve)
        return deepcopy(schema)


def _split(path: Path) -> Path:
    return path.split(".") if isinstance(path, str) else list(path)


def _name(reference: Schema) -> Any:
    return reference["$ref"].rpartition("/")[2]


def _without(node: Schema, key: str) -> Schema:
    return {k: v for k, v in node.items() if k != key}


def _fill(value: Any, name: str, *rest: str) -> Any:
    if not isinstance(value, dict) or (rest and name not in value):
        return value
    return {**value, name: _fill(value[name], *rest) if rest else value.get(name)}


def _erase(node: Any, names: list[Any], resolve: Resolve, seen: set[str]) -> Any:
    """Copy node without the named annotations. Its definitions lose them too."""
    if isinstance(node, list):
        return [_erase(item, names, resolve, seen) for item in node]
    if not isinstance(node, dict):
        return node
    if isinstance(node.get("$ref"), str) and _name(node) not in seen:
        seen.add(_name(node))
        erased = _erase(definition := resolve(node), names, resolve, seen)
        definition.clear()
        definition.update(erased)
    data = "examples" if isinstance(node.get("examples"), list) else None
    kept = ((k, v) for k, v in node.items() if k != KEY or v not in names)
    return {k: v if k == data else _erase(v, names, resolve, seen) for k, v in kept}


def _arms(node: Schema, resolve: Resolve) -> list[Schema]:
    """The alternatives of a union, or else the schema itself, through references."""
    for key in node.keys() & {"$ref", "anyOf", "oneOf"}:
        members = [resolve(node)] if key == "$ref" else node[key]
        arms = [arm for member in members for arm in _arms(member, resolve)]
        return [arm if arm == NULL else {**arm, **_without(node, key)} for arm in arms]
    return [node]


def _leaf(node: Schema, path: Path, resolve: Resolve) -> Schema | None:
    """The type and the annotation at path, if the alternatives agree on them."""
    found: list[Any] = []
    for arm in _arms(node, resolve):
        if not path:  # a parameter's own Field adds its annotation later
            header = {KEY: arm[KEY]} if KEY in arm else {}
            found += [{"type": t, **header} for t in _types(arm) if t != "null"]
        elif "object" in arm.get("type", "object"):
            child = arm.get("properties", {}).get(path[0], {})
            found.append(_leaf(child, path[1:], resolve))
    leaf = found[0] if found and found.count(found[0]) == len(found) else None
    return leaf if leaf and leaf["type"] in TYPES.values() else None


def _types(leaf: Schema) -> list[Any]:
    if values := leaf.get("enum", [leaf["const"]] if "const" in leaf else []):
        whole = (int(v) if isinstance(v, float) and v % 1 == 0 else v for v in values)
        return [TYPES.get(type(value)) for value in whole]
    types = leaf["type"] if isinstance(leaf.get("type"), list) else [leaf.get("type")]
    is_whole = leaf.get("multipleOf", 0.5) % 1 == 0
    return ["integer" if t == "number" and is_whole else t for t in types]


def _declare(
    node: Schema, path: Path, leaf: Schema, optional: bool, resolve: Resolve
) -> Schema:
    """Copy node, with leaf at the end of a plain chain of properties."""
    while "$ref" in node:
        node = {**resolve(node), **_without(node, "$ref")}
    arms = _arms(node, resolve)
    values = [arm for arm in arms if arm != NULL]
    node = dict(values[0] if len(values) == 1 else node)
    if not path:  # no header can carry null, or an integer that a double would round
        for key in node.keys() & {"enum", "anyOf", "oneOf"}:
            node[key] = [member for member in node[key] if member not in (None, NULL)]
        for key in node.keys() & {"minimum", "maximum"}:
            node[key] = max(-SAFE, min(SAFE, node[key]))
        return {**node, **leaf}
    if len(values) == 1 and NULL in arms:
        node = {**_without(node, "type"), "anyOf": [{"type": "object"}, NULL]}
    if optional and len(path) == 1:
        node["required"] = [key for key in node.get("required", []) if key != path[0]]
    children = node.get("properties", {})
    child = _declare(children.get(path[0], {}), path[1:], leaf, optional, resolve)
    return {**node, "properties": {**children, path[0]: child}}
