"""The JSON calls, and the reply that every failure becomes."""

import json
import logging
import time
from collections.abc import Awaitable, Callable, Mapping

from pydantic_core import to_json
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from shannon_lab.errors import LabError, StorageError, WithdrawnError
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import API_HEADERS, Json

Handler = Callable[[Request], Awaitable[Json]]
_HEADERS = [(k.encode(), v.encode()) for k, v in (API_HEADERS | {"content-type": "application/json"}).items()]
_QUIET_S = 10
_log = logging.getLogger(__name__)


class Calls:
    """Answers each `/api/NAME` itself, which is quicker than a router. Other requests go to `pages`."""

    def __init__(self, handlers: Mapping[str, Handler], pages: ASGIApp) -> None:
        self._handlers = {f"/api/{name}": handle for name, handle in handlers.items()}
        self._pages = pages
        self._told_at = -float("inf")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handle = self._handlers.get(scope.get("path", ""))
        if handle is None:
            return await self._pages(scope, receive, send)
        try:
            if scope["method"] != "POST":
                raise RefusedError(405, "malformed", "Send this call with POST.")
            status, body = 200, to_json(await handle(Request(scope, receive)), inf_nan_mode="null")
        except (RefusedError, LabError) as error:
            refusal = self._refusal(error)
            status, body = refusal.status, json.dumps(refusal.body).encode()
        headers = [*_HEADERS, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        return await send({"type": "http.response.body", "body": body})

    def _refusal(self, error: RefusedError | LabError) -> RefusedError:
        """The cause of a failed write goes to the experimenter, and not to subjects."""
        if isinstance(error, RefusedError):
            return error
        if isinstance(error, WithdrawnError):
            return RefusedError(404, "unknown", "This session has been withdrawn.")
        if not isinstance(error, StorageError):
            return RefusedError(422, "illegal", str(error))
        if time.monotonic() - self._told_at > _QUIET_S:
            self._told_at = time.monotonic()
            _log.error("Responses are not being saved, and subjects are waiting. %s", error)
        message = "That was not saved: the server cannot write to its disk. Send it again later."
        return RefusedError(503, "not_saved", message)
