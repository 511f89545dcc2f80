"""Finds what would break a client of one OpenAPI document if it met the server of another. Additions break nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from program import Json

LOWER_LIMITS = ("minimum", "minItems", "minLength")
UPPER_LIMITS = ("maximum", "maxItems", "maxLength", "maxProperties")


def resolve(document: Json, node: Json) -> Json:
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return resolve(document, document["components"][section][name])


def _forms(document: Json, schema: Json) -> list[Json]:
    schema = resolve(document, schema)
    return [resolve(document, form) for form in schema.get("oneOf", [schema])]


def _label(form: Json) -> str:
    """Tells the forms of a `oneOf` apart: an event or a command by its `type` field, and others by their type."""
    return str(form.get("properties", {}).get("type", {}).get("const", form.get("type")))


def _narrowings(where: str, old: Json, new: Json) -> Iterator[str]:
    """Yields the ways in which a request that was valid is now refused, or means something else."""
    for name in sorted({*new.get("required", [])} - {*old.get("required", [])}):
        yield f"{where}.{name} has become required"
    yield from (f"{where} has a higher {key}" for key in LOWER_LIMITS if new.get(key, -inf) > old.get(key, -inf))
    yield from (f"{where} has a lower {key}" for key in UPPER_LIMITS if new.get(key, inf) < old.get(key, inf))
    if "enum" in new and "enum" not in old:
        yield f"{where} takes only some values"
    # A default that lists every value of an enum grows with it.
    is_whole_enum = "default" in new and new["default"] == new.get("items", {}).get("enum")
    if "default" in old and old["default"] != new.get("default") and not is_whole_enum:
        yield f"{where} has another default"


@dataclass
class _Comparison:
    """Compares the schemas of requests, or those of replies."""

    old_document: Json
    new_document: Json
    is_request: bool

    def schemas(self, where: str, old: Json, new: Json) -> Iterator[str]:
        old_forms, new_forms = _forms(self.old_document, old), _forms(self.new_document, new)
        successors = {_label(form): form for form in new_forms}
        for form in old_forms:
            if _label(form) in successors:
                yield from self._form(where, form, successors[_label(form)])
            else:
                yield f"{where} is no longer {_label(form)}"
        if not self.is_request:
            for added in {form.get("type") for form in new_forms} - {form.get("type") for form in old_forms}:
                yield f"{where} may now be {added}"

    def contents(self, where: str, old: Json, new: Json) -> Iterator[str]:
        old, new = resolve(self.old_document, old), resolve(self.new_document, new)
        for media_type, content in old.get("content", {}).items():
            if media_type in new.get("content", {}):
                yield from self.schemas(where, content.get("schema", {}), new["content"][media_type].get("schema", {}))
            else:
                yield f"{where} as {media_type} is gone"

    def _form(self, where: str, old: Json, new: Json) -> Iterator[str]:
        if old.get("const") != new.get("const"):
            yield f"{where} is no longer {old.get('const')}"
        if "enum" in new:
            yield from (f"{where} has lost {value}" for value in old.get("enum", []) if value not in new["enum"])
        if self.is_request:
            yield from _narrowings(where, old, new)
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{where}.{name} is gone"
                continue
            if not self.is_request and name in old.get("required", []) and name not in new.get("required", []):
                yield f"{where}.{name} may now be missing"
            yield from self.schemas(f"{where}.{name}", field, new["properties"][name])
        for key in ("items", "additionalProperties"):
            if isinstance(old.get(key), dict):
                yield from self.schemas(f"{where}[]", old[key], new.get(key) or {})


def _parameters(requests: _Comparison, route: str, old: Json, new: Json) -> Iterator[str]:
    before, after = ({f"{route} {p['in']} {p['name']}": p for p in side["parameters"]} for side in (old, new))
    for where, parameter in before.items():
        if where in after:
            yield from requests.schemas(where, parameter["schema"], after[where]["schema"])
        else:
            yield f"{where} is gone"
    for where, parameter in after.items():
        if parameter.get("required") and not before.get(where, {}).get("required"):
            yield f"{where} has become required"


def _operation(documents: tuple[Json, Json], route: str, old: Json, new: Json) -> Iterator[str]:
    requests, replies = _Comparison(*documents, is_request=True), _Comparison(*documents, is_request=False)
    if old["operationId"] != new["operationId"]:
        yield f"{route} is no longer called {old['operationId']}"
    yield from _parameters(requests, route, old, new)
    old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
    if new_body.get("required") and not old_body.get("required"):
        yield f"{route} body has become required"
    yield from requests.contents(f"{route} body", old_body, new_body)
    for status, reply in old["responses"].items():
        yield from replies.contents(f"{route} {status}", reply, new["responses"].get(status, {}))


def breaking_changes(old: Json, new: Json) -> Iterator[str]:
    for path, operations in old["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            if method in new["paths"].get(path, {}):
                yield from _operation((old, new), route, operation, new["paths"][path][method])
            else:
                yield f"{route} is gone"
    # Generated clients name their types after the schemas.
    for name in sorted(old["components"]["schemas"].keys() - new["components"]["schemas"].keys()):
        yield f"the schema {name} is gone"
