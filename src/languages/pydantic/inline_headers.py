"""Advertise x-mcp-header annotations where MCP clients accept them.

Clients drop a tool unless each annotation is on a string, integer or boolean
that "properties" keys alone lead to. Pydantic puts models and enums behind
"$ref" and optional values behind "anyOf". InlineHeaders undoes that on the
given paths of the advertised schema. Validation does not change.

Written by mcp-header-fix, which knows this file by this line.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import deepcopy
from typing import Any, TypeVar

from pydantic import BaseModel, GetCoreSchemaHandler, GetJsonSchemaHandler

Schema = dict[str, Any]
Resolve = Callable[[str], Schema]
Model = TypeVar("Model", bound=type[BaseModel])

KEY = "x-mcp-header"
NULL = {"type": "null"}
SAFE = 2**53 - 1
TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null"}


class InlineHeaders:
    """Goes last in a tool parameter's type: Annotated[Job, InlineHeaders("site.zone")].

    paths: the annotated fields to send. With no arguments, the parameter itself.
    drop: the names of headers to give up.
    """

    def __init__(self, *paths: str | Sequence[str], drop: Collection[str] = ()) -> None:
        split = [p.split(".") if isinstance(p, str) else p for p in paths]
        self.paths = split if paths or drop else [[]]
        self.drop = drop

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Any:
        # Pydantic would move a schema that has a name back into "$defs".
        return _without(dict(handler(source)), "ref")

    def __get_pydantic_json_schema__(
        self, source: Any, handler: GetJsonSchemaHandler
    ) -> Schema:
        return self._rewrite(
            handler(source), lambda ref: handler.resolve_ref_schema({"$ref": ref})
        )

    def schema(self, schema: Schema) -> Schema:
        """Rewrite the result of model_json_schema()."""
        definitions = deepcopy(schema.get("$defs", {}))

        def resolve(ref: str) -> Any:
            return definitions[ref.rpartition("/")[2]]

        schema = self._rewrite(_without(schema, "$defs"), resolve)
        used = {id(node) for node in _walk(schema, resolve)}
        left = {name: node for name, node in definitions.items() if id(node) in used}
        return {"$defs": left, **schema} if left else schema

    def model(self, model: Model) -> Model:
        """Decorate a model whose own model_json_schema() is an input schema."""
        generate = getattr(model.model_json_schema, "__func__")  # noqa: B009

        def rewritten(cls: Any, /, *args: Any, **kwargs: Any) -> Schema:
            schema: Schema = generate(cls, *args, **kwargs)
            return self.schema(schema) if cls is model else schema

        setattr(model, "model_json_schema", classmethod(rewritten))  # noqa: B010
        return model

    def _rewrite(self, schema: Schema, resolve: Resolve) -> Schema:
        # Schemas can hold dicts of the author's, which must stay as they are.
        schema = deepcopy(schema)
        for ref in {node["$ref"] for node in _walk(schema, resolve) if "$ref" in node}:
            resolve(ref).update(deepcopy(resolve(ref)))

        leaves = [(path, _leaf(schema, path, resolve)) for path in self.paths]
        names = [*self.drop, *(leaf.get(KEY) for _, leaf in leaves if leaf)]
        for node in _walk(schema, resolve):
            if KEY in node and node[KEY] in names:
                del node[KEY]
        for path, leaf in leaves:
            schema = _declare(schema, path, leaf, resolve) if leaf else schema
        return deepcopy(schema)


def _walk(schema: Schema, resolve: Resolve) -> Iterator[Schema]:
    """Yield each subschema once, through references."""
    stack: list[Any] = [schema]
    seen = set()
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            stack += node
        elif isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            yield node
            for key, value in node.items():
                if key in ("properties", "patternProperties"):
                    stack += value.values()
                elif key not in ("default", "const", "enum", "examples"):
                    stack.append(resolve(value) if key == "$ref" else value)


def _without(node: Schema, key: str) -> Schema:
    return {k: v for k, v in node.items() if k != key}


def _inline(node: Schema, resolve: Resolve) -> Schema:
    if "$ref" not in node:
        return node
    return {**_inline(resolve(node["$ref"]), resolve), **_without(node, "$ref")}


def _arms(node: Schema, resolve: Resolve) -> list[Schema]:
    """The alternatives of a union, or else the schema itself."""
    node = _inline(node, resolve)
    for key in node.keys() & {"anyOf", "oneOf"}:
        arms = [arm for member in node[key] for arm in _arms(member, resolve)]
        return [arm if arm == NULL else {**arm, **_without(node, key)} for arm in arms]
    return [node]


def _leaf(node: Schema, path: Sequence[str], resolve: Resolve) -> Schema | None:
    """The type and the annotation at path, if the alternatives agree on them."""
    arms = [arm for arm in _arms(node, resolve) if arm != NULL]
    if path:
        objects = [arm for arm in arms if "object" in arm.get("type", "object")]
        children = [arm.get("properties", {}).get(path[0], {}) for arm in objects]
        found = [_leaf(child, path[1:], resolve) for child in children]
    else:
        found = [_header(arm) for arm in arms]
    return found[0] if found and all(leaf == found[0] for leaf in found) else None


def _header(leaf: Schema) -> Schema | None:
    declared = leaf.get("type", [])
    types = {declared} if isinstance(declared, str) else set(declared)
    if "enum" in leaf or "const" in leaf:
        values = leaf.get("enum", [leaf.get("const")])
        whole = (int(v) if isinstance(v, float) and v % 1 == 0 else v for v in values)
        types = {TYPES.get(type(value), "other") for value in whole}
    elif leaf.get("multipleOf", 0.5) % 1 == 0:
        types = {"integer" if name == "number" else name for name in types}
    if types - {"null"} not in ({"string"}, {"integer"}, {"boolean"}):
        return None
    # A parameter's own Field adds its annotation later.
    return {"type": min(types - {"null"}), **{k: leaf[k] for k in leaf.keys() & {KEY}}}


def _declare(
    node: Schema, path: Sequence[str], leaf: Schema, resolve: Resolve
) -> Schema:
    """Copy node, with leaf at the end of a plain chain of properties."""
    arms = _arms(node, resolve)
    values = [arm for arm in arms if arm != NULL]
    node = values[0] if len(values) == 1 else _inline(node, resolve)
    if not path:
        # No header can carry null, or an integer that a double would round.
        node = {**node, **leaf}
        for key in node.keys() & {"enum", "anyOf", "oneOf"}:
            node[key] = [member for member in node[key] if member not in (None, NULL)]
        for key in node.keys() & {"minimum", "maximum"}:
            node[key] = max(-SAFE, min(SAFE, node[key]))
        return node
    if len(values) == 1 and NULL in arms:
        node = {**_without(node, "type"), "anyOf": [{"type": "object"}, dict(NULL)]}
    children = node.get("properties", {})
    child = _declare(children.get(path[0], {}), path[1:], leaf, resolve)
    return {**node, "properties": {**children, path[0]: child}}
