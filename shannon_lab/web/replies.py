"""Replies: their headers, the page's files, and the JSON that every failure becomes."""

import json
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from shannon_lab.errors import LabError, StorageError, WithdrawnError
from shannon_lab.web.limits import RefusedError

Json = dict[str, object]
STATIC = Path(__file__).parent / "static"
_API_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_PAGE_HEADERS = _API_HEADERS | {
    # The browser itself then refuses any request to another host, and any script that users' text might hold.
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex",
}
# Not `mimetypes`: it reads the Windows registry, where a wrong type would have browsers refuse the file.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_QUIET_S = 10
_encode = json.JSONEncoder(
    separators=(",", ":"), check_circular=False, allow_nan=False, ensure_ascii=False
).encode
_log = logging.getLogger(__name__)


def json_reply(value: object, status: int = 200) -> Response:
    return Response(_encode(value).encode(errors="replace"), status, _API_HEADERS, "application/json")


def page_reply(content: bytes | str, media_type: str | None, status: int = 200) -> Response:
    return Response(content, status, _PAGE_HEADERS, media_type)


def file_reply(name: str) -> Response:
    if name not in _files():
        return json_reply({"error": "There is no such file.", "code": "missing"}, 404)
    return page_reply(_files()[name], _MEDIA_TYPES.get(Path(name).suffix))


class Failures:
    """Turns errors into replies. The cause of a failed write goes to the experimenter, and not to subjects."""

    def __init__(self) -> None:
        self._told_at = -float("inf")

    def caught(
        self, handle: Callable[[Request], Awaitable[object]]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                return json_reply(await handle(request))
            except RefusedError as refusal:
                return json_reply(refusal.body, refusal.status)
            except WithdrawnError:
                return json_reply({"error": "This session has been withdrawn.", "code": "unknown"}, 404)
            except StorageError as error:
                self._tell(error)
                message = "That was not saved: the server cannot write to its disk. Send it again later."
                return json_reply({"error": message, "code": "not_saved"}, 503)
            except LabError as error:
                return json_reply({"error": str(error), "code": "illegal"}, 422)

        return endpoint

    def _tell(self, error: StorageError) -> None:
        if time.monotonic() - self._told_at > _QUIET_S:
            self._told_at = time.monotonic()
            _log.error("Responses are not being saved, and subjects are waiting. %s", error)


@cache
def _files() -> dict[str, bytes]:
    return {file.relative_to(STATIC).as_posix(): file.read_bytes() for file in STATIC.rglob("*.*")}
