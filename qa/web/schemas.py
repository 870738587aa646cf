"""What the JSON API takes and gives."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from qa.explaining.explanation import Explanation
from qa.language.readings import Status
from worlds.foodweb import Rectangle
from worlds.sampling import DEFAULT_WORLDS

MAX_WORLDS = 100_000
Point = tuple[float, float]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class About(Request):
    scene: str | dict[str, Any] = Field(description="the id of an upload, or a scene or food web as JSON")
    given: list[str] = Field([], description="evidence: Prolog goals or English statements", max_length=100)
    worlds: int = Field(DEFAULT_WORLDS, ge=1, le=MAX_WORLDS)
    seed: int = Field(0, ge=0)


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Ask(About):
    model_config = _example(scene="$id", question="Is there a lamp?")

    question: str
    options: list[str] | None = Field(None, description="multiple choice")
    explain: bool = Field(False, description="also give the readings, a proof, the main doubt and the marks")


class Query(About):
    model_config = _example(scene="$id", goal="class(X, chair)")

    goal: str = Field(description="runs in SWI-Prolog's sandbox")


class Sample(About):
    model_config = _example(scene="$id", number=0)

    number: int = Field(0, ge=0, description="the same number gives the same world")


class Link(Request):
    eater: str = Field(max_length=200)
    eaten: str = Field(max_length=200)
    eats: bool = True


class Correct(About):
    model_config = _example(scene="$id", segment="s1", name="desk")

    segment: str | None = Field(None, description="a segment whose class, colour or attributes are to be made certain")
    name: str | None = Field(None, max_length=200)
    color: str | None = Field(None, max_length=200)
    attributes: dict[str, str] = Field({}, description="values by name", max_length=100)
    box: Rectangle | None = Field(None, description="adds an object of class `name`: left, top, right, bottom")
    link: Link | None = Field(None, description="a link of a food web to make certain, or to take out")


class Spelling(About):
    model_config = _example(scene="$id", name="chiar")

    name: str = Field(max_length=200)


class AskFolder(Request):
    model_config = _example(question="Is there a bed and a toilet?")

    question: str


class Search(Request):
    model_config = _example(question="a desk but no lamp", top=10)

    question: str = Field(description="English, or a Prolog goal")
    top: int | None = Field(48, ge=1, description="null gives all")
    by: Literal["photo", "folder"] = Field("photo", description="folder: each subfolder is one place")


class Open(Request):
    model_config = _example(image="room.jpg")

    image: str = Field(description="as a search gave it")


class Shape(BaseModel):
    """A segment or an organism. Places are fractions of the picture."""

    id: str
    centre: Point
    rings: list[list[Point]] = []
    tint: str = ""
    classes: dict[str, float] = {}
    colors: dict[str, float] = {}
    attributes: dict[str, dict[str, float]] = {}


class Arrow(BaseModel):
    eater: str
    eaten: str
    probability: float


class View(BaseModel):
    id: str
    kind: Literal["room", "foodweb"]
    image: str
    picture: str | None = Field(description="the address of its photo")
    aspect: float
    shapes: list[Shape]
    arrows: list[Arrow] = []
    names: list[str] = Field([], description="the classes that a segment can be corrected to")
    room: dict[str, float] = {}
    given: list[str]
    corrections: list[str] = Field([], description="those made since it was uploaded")
    previous: str | None = Field(None, description="the id that it had before the last of them")
    note: str | None = None


class Answered(BaseModel):
    status: Status
    value: str | None
    probability: float
    distribution: dict[str, float]
    query: str | None
    objects: list[dict[str, Any]]
    reason: str | None
    note: str | None
    explanation: Explanation | None = None
    marks: dict[str, str] | None = Field(None, description="a label for each object behind the answer")


class World(BaseModel):
    facts: list[str]
    classes: dict[str, str] = {}
    attributes: dict[str, dict[str, str]] = Field({}, description="of each segment, colour included")
    room: str | None = None
    links: list[tuple[str, str]] = Field([], description="each eater and what it eats")


class Found(BaseModel):
    image: str
    probability: float
    query: str
    thumbnail: str | None = Field(description="none for a folder")


class Abilities(BaseModel):
    search: bool
    diagrams: bool


class Progress(BaseModel):
    """Of the models being downloaded, in bytes."""

    done: int
    total: int
