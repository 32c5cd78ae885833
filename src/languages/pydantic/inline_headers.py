"""Advertise x-mcp-header annotations where MCP clients accept them.

Clients drop a tool unless each annotation is on a string, integer or boolean
that "properties" keys alone lead to. Pydantic puts models and enums behind
"$ref" and optional values behind "anyOf". InlineHeaders undoes that on the
annotated paths of the advertised schema. Validation does not change.

Written by mcp-header-fix, which knows this file by this line.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from copy import deepcopy
from typing import Any, TypeVar

from pydantic import BaseModel, GetJsonSchemaHandler

Schema = dict[str, Any]
Headers = dict[tuple[str, ...], Schema]
Model = TypeVar("Model", bound=type[BaseModel])

KEY = "x-mcp-header"
NULL = {"type": "null"}
SAFE = 2**53 - 1


class InlineHeaders:
    """Goes last in a tool parameter's type: Annotated[Request, InlineHeaders()].

    keep: for a header that several fields claim, the dotted path of the one
        that sends it, or None if that one is in another parameter.
    strip: headers to give up.
    """

    def __init__(
        self, keep: Mapping[str, str | None] | None = None, strip: Collection[str] = ()
    ) -> None:
        self.keep = keep or {}
        self.strip = strip

    def __get_pydantic_json_schema__(
        self, source: Any, handler: GetJsonSchemaHandler
    ) -> Schema:
        rewrite = _Rewrite(self, lambda ref: handler.resolve_ref_schema({"$ref": ref}))
        schema = deepcopy(handler(source))
        if self.strip or rewrite.find(schema):
            return rewrite.run(schema)
        # The parameter's own Field may add its annotation after this has run.
        return _without(rewrite.run({**schema, KEY: ""}), KEY)

    def schema(self, schema: Schema) -> Schema:
        """Rewrite a whole input schema."""
        schema = deepcopy(schema)
        definitions = schema.pop("$defs", {})
        rewrite = _Rewrite(self, lambda ref: definitions[ref.rpartition("/")[2]])
        schema = rewrite.run(schema)
        used = {id(node) for node in rewrite.walk(schema)}
        left = {name: node for name, node in definitions.items() if id(node) in used}
        return {"$defs": left, **schema} if left else schema

    def model(self, model: Model) -> Model:
        """Decorate a model whose own model_json_schema() is an input schema."""
        generate = getattr(model.model_json_schema, "__func__")  # noqa: B009

        def model_json_schema(*args: Any, **kwargs: Any) -> Schema:
            return self.schema(generate(*args, **kwargs))

        setattr(model, "model_json_schema", classmethod(model_json_schema))  # noqa: B010
        return model


class _Rewrite:
    def __init__(self, marker: InlineHeaders, resolve: Callable[[str], Schema]) -> None:
        self.marker = marker
        self.resolve = resolve

    def run(self, schema: Schema) -> Schema:
        headers = self.find(schema)
        names = [*self.marker.strip, *(leaf[KEY] for leaf in headers.values())]
        for ref in {node["$ref"] for node in self.walk(schema) if "$ref" in node}:
            # A definition can hold dicts of the author's, which must stay whole.
            self.resolve(ref).update(deepcopy(self.resolve(ref)))
        for node in self.walk(schema):
            if KEY in node and node[KEY] in names:
                del node[KEY]
        return self.place(schema, headers)

    def walk(self, schema: Schema) -> Iterator[Schema]:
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
                        stack.append(self.resolve(value) if key == "$ref" else value)

    def inline(self, node: Schema) -> Schema:
        if "$ref" in node:
            return _merge(self.inline(self.resolve(node["$ref"])), node, "$ref")
        if len(node.get("allOf", ())) == 1:
            return _merge(self.inline(node["allOf"][0]), node, "allOf")
        return node

    def arms(self, node: Schema) -> list[Schema]:
        """The alternatives of a union, or else the schema itself."""
        node = self.inline(node)
        for key in ("anyOf", "oneOf"):
            if key in node:
                arms = [arm for member in node[key] for arm in self.arms(member)]
                return [a if a == NULL else _merge(a, node, key) for a in arms]
        return [node]

    def wants(self, node: Schema, path: tuple[str, ...]) -> bool:
        if KEY not in node or node[KEY] in self.marker.strip:
            return False
        kept = self.marker.keep.get(node[KEY], ".".join(path))
        return kept is not None and f"{kept}.".startswith(".".join((*path, "")))

    def find(
        self, node: Any, path: tuple[str, ...] = (), above: tuple[int, ...] = ()
    ) -> Headers:
        """The headers that every alternative other than null has at or below path."""
        if not any(self.wants(below, path) for below in self.walk(node)):
            return {}
        found: list[Headers] = []
        for arm in (arm for arm in self.arms(node) if arm != NULL):
            found.append({})
            if self.wants(arm, path) and (kind := _header_type(arm)):
                found[-1][()] = {"type": kind, KEY: arm[KEY]}
            # In a recursive model, only the outermost use carries the header.
            children = arm.get("properties", {})
            inside = (*above, *map(id, children.values()))
            for name, child in children.items():
                if id(child) not in above:
                    below = self.find(child, (*path, name), inside)
                    found[-1].update({(name, *p): leaf for p, leaf in below.items()})
        return {
            p: leaf
            for headers in found[:1]
            for p, leaf in headers.items()
            if all(other.get(p) == leaf for other in found)
        }

    def place(self, node: Schema, headers: Headers) -> Schema:
        """Copy node with the headers declared on plain chains of properties."""
        if not headers:
            return node
        arms = self.arms(node)
        values = [arm for arm in arms if arm != NULL]
        node = dict(values[0] if len(values) == 1 else self.inline(node))
        if () in headers:
            return _narrow({**node, **headers[()]})
        if len(values) == 1 and NULL in arms:
            node = {**_without(node, "type"), "anyOf": [{"type": "object"}, dict(NULL)]}
        children = node["properties"] = dict(node.get("properties", {}))
        for name in dict.fromkeys(path[0] for path in headers):
            below = {p[1:]: leaf for p, leaf in headers.items() if p[0] == name}
            children[name] = self.place(children.get(name, {}), below)
        return node


def _without(node: Schema, key: str) -> Schema:
    return {k: v for k, v in node.items() if k != key}


def _merge(inner: Schema, outer: Schema, key: str) -> Schema:
    return {**inner, **_without(outer, key)}


def _header_type(leaf: Schema) -> str | None:
    declared = leaf.get("type", [])
    types = {declared} if isinstance(declared, str) else set(declared)
    if "enum" in leaf or "const" in leaf:
        values = leaf.get("enum", [leaf.get("const")])
        whole = (int(v) if isinstance(v, float) and v % 1 == 0 else v for v in values)
        names = {str: "string", int: "integer", bool: "boolean", type(None): "null"}
        types = {names.get(type(value), "other") for value in whole}
    elif types == {"number"} and leaf.get("multipleOf", 0.5) % 1 == 0:
        types = {"integer"}
    types.discard("null")
    return types.pop() if types in ({"string"}, {"integer"}, {"boolean"}) else None


def _narrow(leaf: Schema) -> Schema:
    """Stop advertising what no header can carry: null and unsafe integers."""
    for key in leaf.keys() & {"enum", "anyOf", "oneOf"}:
        leaf[key] = [member for member in leaf[key] if member not in (None, NULL)]
    for key in leaf.keys() & {"minimum", "maximum"}:
        leaf[key] = max(-SAFE, min(SAFE, leaf[key]))
    return leaf
