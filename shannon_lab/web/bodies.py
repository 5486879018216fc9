"""The requests' JSON. Whatever is wrong with it is refused here, before it comes near the database."""

import asyncio
import json
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from shannon_lab.runtime.aids import Aid
from shannon_lab.web.limits import BODY_WAIT_S, LARGEST_BODY, RefusedError

# A description ends the sentence "'seq' must be …", which refuses a field.
_TEXT, _NUMBER = "text, of 10,000 characters at most", "a number from 0 up"
Text = Annotated[str, Field(max_length=10_000, description=_TEXT)]
Number = Annotated[float, Field(ge=0, lt=1e12, description=_NUMBER)]
OptionalText = Annotated[Text | None, Field(description=_TEXT)]
OptionalNumber = Annotated[Number | None, Field(description=_NUMBER)]
Count = Annotated[
    int,
    Field(ge=0, lt=10**12, description="a whole number from 0 up"),
    BeforeValidator(lambda given: int(given) if isinstance(given, float) and given.is_integer() else given),
]


class Body(BaseModel):
    model_config = ConfigDict(strict=True)


class JoinBody(Body):
    browser: str = Field("", min_length=32, max_length=64, description="32 to 64 random characters")
    """The page keeps it, so that one person is not joined twice, nor dealt a text that they have seen."""
    name: OptionalText = None
    id: OptionalText = None
    resume_code: Text = ""
    again: bool = Field(False, description="true or false")


class TokenBody(Body):
    token: Text


class RespondBody(TokenBody, extra="allow"):
    """The other fields are the move, which the game's controls read."""

    seq: Count
    rt_ms: OptionalNumber = None


class AnswerBody(TokenBody):
    page: Text
    answers: dict[Text, Text] = Field(description="an object whose values are text")


class EventBody(TokenBody):
    kind: Literal["focus", "paste"] = Field(description="one of focus, paste")
    detail: Text = ""


class TextBody(TokenBody):
    left: Count


class PayoffBody(TokenBody):
    stake: Number


class AidBody(TokenBody):
    aid: Aid = Field(strict=False, description=f"one of {', '.join(Aid)}")
    query: OptionalText = None


class ResultBody(TokenBody):
    part: Count


AnyBody = TypeVar("AnyBody", bound=Body)


def checked(fields: object, model: type[AnyBody]) -> AnyBody:
    """A field that is null counts as absent."""
    if not isinstance(fields, dict):
        raise RefusedError(400, "malformed", "The body must be a JSON object.")
    try:
        return model.model_validate({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        key = str(next(iter(error.errors()[0]["loc"]), "A key"))
        wanted = model.model_fields[key].description if key in model.model_fields else "text"
        raise RefusedError(400, "malformed", f"{key!r} must be {wanted}.") from None


async def read_body(request: Request, model: type[AnyBody]) -> AnyBody:
    headers, received = dict(request.scope["headers"]), b""
    if headers.get(b"sec-fetch-site", b"same-origin") != b"same-origin":
        raise RefusedError(403, "foreign", "Requests from the pages of other sites are not served.")
    try:
        _check_size(int(headers.get(b"content-length", 0)))
        async with asyncio.timeout(BODY_WAIT_S):
            message: Message = {"more_body": True}
            while message.get("more_body"):
                if (message := await request.receive())["type"] != "http.request":
                    raise ClientDisconnect
                _check_size(len(received := received + message["body"]))
        fields = json.loads(received or b"{}")
    except (ClientDisconnect, TimeoutError):
        raise RefusedError(408, "slow", "The request did not arrive whole. Send it again.") from None
    except (ValueError, RecursionError):
        fields = None
    return checked(fields, model)


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        raise RefusedError(413, "large", f"A request's body is {LARGEST_BODY // 1024} KB at most.")
