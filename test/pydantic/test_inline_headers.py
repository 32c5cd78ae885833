"""The marker that a fix writes into a project, against real Pydantic."""

from copy import deepcopy
from enum import Enum
from typing import Annotated, Any, Literal

import pytest
from inline_headers import InlineHeaders
from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    WithJsonSchema,
    create_model,
    model_validator,
)

KEY = "x-mcp-header"


def header(name: str, **more: Any) -> Any:
    return Field(json_schema_extra={KEY: name}, **more)


class Tier(Enum):
    GOLD = "gold"


class Site(BaseModel):
    zone: Annotated[str | None, header("Zone", min_length=2)] = None
    tier: Tier = Tier.GOLD


class Job(BaseModel):
    site: Site | None
    mirrors: list[Site] = []


def arguments(**fields: Any) -> type[BaseModel]:
    return create_model("Arguments", **fields)


def advertised(hint: Any) -> Any:
    return arguments(x=hint).model_json_schema()["properties"]["x"]


def test_a_nullable_leaf_keeps_its_constraints():
    leaf = advertised(Annotated[int | None, header("N", ge=1), InlineHeaders()])
    assert leaf == {"type": "integer", "minimum": 1, "title": "X", KEY: "N"}


@pytest.mark.parametrize(
    ("hint", "kind"),
    [
        (Tier | None, "string"),
        (Literal["a", None], "string"),
        (Literal[1] | Literal[2] | None, "integer"),
        (Annotated[float, Field(multiple_of=2)], "integer"),
    ],
)
def test_a_leaf_gets_the_type_that_it_implies(hint, kind):
    leaf = advertised(Annotated[hint, header("H"), InlineHeaders()])
    assert leaf["type"] == kind
    assert "null" not in str(leaf).lower() and "None" not in str(leaf)


@pytest.mark.parametrize("hint", [float | None, str | int, list[str], Any])
def test_a_type_that_no_header_can_carry_is_left_alone(hint):
    assert advertised(Annotated[hint, InlineHeaders()]) == advertised(hint)


def test_a_nullable_parent_keeps_its_null():
    site = advertised(Annotated[Job, InlineHeaders("site.zone")])["properties"]["site"]
    assert site["anyOf"] == [{"type": "object"}, {"type": "null"}]
    assert site["properties"]["zone"][KEY] == "Zone"
    assert site["properties"]["tier"]["$ref"] == "#/$defs/Tier"


def test_only_the_direct_use_carries_the_header():
    schema = arguments(x=Annotated[Job, InlineHeaders("site.zone")]).model_json_schema()
    assert str(schema).count(KEY) == 1
    assert list(schema["$defs"]) == ["Site", "Tier"]


def test_a_path_that_is_gone_changes_nothing():
    assert advertised(Annotated[Job, InlineHeaders("place.zone")]) == advertised(Job)


def test_drop_removes_a_header():
    model = arguments(x=Annotated[list[Site], InlineHeaders(drop=["Zone"])])
    assert KEY not in str(model.model_json_schema())


def test_validation_and_the_models_own_schemas_stay():
    before = Job.model_json_schema()
    model = arguments(x=Annotated[Job, InlineHeaders("site.zone")])
    assert model.model_json_schema() == model.model_json_schema()
    assert Job.model_json_schema() == before
    assert model.model_validate({"x": {"site": {"zone": None}}}).x == Job(site=Site())
    with pytest.raises(ValidationError):
        model.model_validate({"x": {"site": {"zone": "a"}}})


def test_the_authors_dicts_stay():
    stated = {"anyOf": [{"type": "string", KEY: "H"}, {"type": "null"}]}
    kept = deepcopy(stated)
    inner = arguments(a=Annotated[str | None, WithJsonSchema(stated)])
    assert advertised(Annotated[inner, InlineHeaders("a")])["properties"]["a"][KEY] == "H"
    assert stated == kept


def test_a_whole_schema_is_copied_and_loses_its_unused_definitions():
    schema = arguments(site=Site).model_json_schema()
    kept = deepcopy(schema)
    assert list(InlineHeaders("site.zone").schema(schema)["$defs"]) == ["Tier"]
    assert schema == kept


def test_a_decorated_model_does_not_change_its_subclasses():
    @InlineHeaders("site.zone").model
    class Base(BaseModel):
        site: Site

    class Derived(Base):
        pass

    assert "properties" in Base.model_json_schema()["properties"]["site"]
    assert "$ref" in Derived.model_json_schema()["properties"]["site"]


def test_an_optional_path_is_filled_in_only_if_the_call_fails_without_it():
    class Pin(BaseModel, populate_by_name=True):
        home_zone: Annotated[str | None, header("Zone", alias="homeZone")]

    class Move(BaseModel):
        to: Pin | None = None

    hint = Annotated[Move, InlineHeaders("to.homeZone", optional=["to.homeZone"])]
    assert advertised(hint)["properties"]["to"]["required"] == []
    validate = arguments(x=hint).model_validate
    assert validate({"x": {"to": {}}}).x == Move(to=Pin(home_zone=None))
    assert validate({"x": {"to": {"home_zone": "a"}}}).x == Move(to=Pin(home_zone="a"))
    for invalid in ({"to": 1}, {"to": {"homeZone": 1}}, []):
        with pytest.raises(ValidationError):
            validate({"x": invalid})


def test_a_call_that_leaves_nothing_out_is_validated_once():
    seen = []

    class Pin(BaseModel):
        zone: Annotated[str | None, header("Zone")]

        @model_validator(mode="before")
        @classmethod
        def note(cls, value):
            seen.append(value)
            return value

    hint = Annotated[Pin, InlineHeaders("zone", optional=["zone"])]
    with pytest.raises(ValidationError):
        arguments(x=hint).model_validate({"x": {"zone": 1}})
    assert seen == [{"zone": 1}]


def test_examples_are_data_and_a_field_may_be_named_like_a_keyword():
    examples = [{"$ref": "#/nowhere", KEY: "Zone"}]
    inner = arguments(examples=Site, note=Annotated[dict, Field(examples=examples)])
    schema = arguments(x=Annotated[inner, InlineHeaders("examples.zone")]).model_json_schema()
    assert schema["properties"]["x"]["properties"]["note"]["examples"] == examples
    assert str(schema).count(KEY) == 2


def test_a_field_that_is_given_by_name_is_not_overwritten_with_null():
    class Pin(BaseModel, populate_by_name=True):
        home_zone: str | None = Field(alias="homeZone")
        rack: str | None

    hint = Annotated[Pin, InlineHeaders("homeZone", "rack", optional=["homeZone", "rack"])]
    validate = arguments(x=hint).model_validate
    assert validate({"x": {"home_zone": "a"}}).x == Pin(home_zone="a", rack=None)


def test_a_validator_that_reads_the_key_gets_null():
    class Pin(BaseModel):
        zone: str | None

        @model_validator(mode="before")
        @classmethod
        def default_zone(cls, data):
            return {"zone": data["zone"] or "home"}

    validate = arguments(x=Annotated[Pin, InlineHeaders("zone", optional=["zone"])]).model_validate
    assert validate({"x": {}}).x.zone == "home"


def test_add_annotates_or_renames_at_one_use_alone():
    marked = Annotated[Site, InlineHeaders(add={"Tier": "tier", "Area": "zone"})]
    properties = advertised(marked)["properties"]
    assert (properties["tier"][KEY], properties["tier"]["type"]) == ("Tier", "string")
    assert properties["zone"][KEY] == "Area"
    assert KEY not in Site.model_json_schema()["properties"]["tier"]
    assert advertised(Annotated[int | None, InlineHeaders(add={"N": []})])[KEY] == "N"
