"""The replies' headers, and the page's files."""

from functools import cache
from pathlib import Path

from starlette.responses import JSONResponse, Response

Json = dict[str, object]
STATIC = Path(__file__).parent / "static"
API_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_PAGE_HEADERS = API_HEADERS | {
    # The browser itself then refuses any request to another host, and any script that users' text might hold.
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex",
}
# Not `mimetypes`: it reads the Windows registry, where a wrong type would have browsers refuse the file.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_reply(content: bytes | str, media_type: str | None, status: int = 200) -> Response:
    return Response(content, status, _PAGE_HEADERS, media_type)


def file_reply(name: str) -> Response:
    if name not in _files():
        return JSONResponse({"error": "There is no such file.", "code": "missing"}, 404, API_HEADERS)
    return page_reply(_files()[name], _MEDIA_TYPES.get(Path(name).suffix))


@cache
def _files() -> dict[str, bytes]:
    return {file.relative_to(STATIC).as_posix(): file.read_bytes() for file in STATIC.rglob("*.*")}
