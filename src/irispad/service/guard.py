"""What a request must satisfy before its body is read."""

import asyncio
import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from irispad.core.limits import MAX_UPLOAD_BYTES

MOST_REQUESTS = 64
_MOST_BYTES_HELD = 4 * MAX_UPLOAD_BYTES
_SECONDS_FOR_AN_UPLOAD = 60
_TOO_LARGE = f"the upload is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MiB"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Token, size and load. The page, the health route and the OpenAPI document need no token."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, uploads = Headers(scope=scope), scope["method"] == "POST"
        stated = headers.get("content-length", "")
        size = int(stated) if stated.isdecimal() and "transfer-encoding" not in headers else MAX_UPLOAD_BYTES
        if refusal := self._refusal(headers, uploads, size):
            return await refusal(scope, receive, send)
        if not uploads:
            return await self._app(scope, receive, send)
        self._requests, self._bytes = self._requests + 1, self._bytes + size
        try:
            await self._app(scope, _limited(receive, size), send)
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - size

    def _refusal(self, headers: Headers, uploads: bool, size: int) -> JSONResponse | None:
        # A web page elsewhere can make a browser call loopback, under that page's own name or origin.
        if not self._token and not all(
            map(_names_loopback, (f"//{headers.get('host', 'localhost')}", *headers.getlist("origin")))
        ):
            return _refused(403, "without a token, only this machine is served")
        if not uploads:
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode())
        ):
            return _refused(
                401, "send the header `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"}
            )
        if size > MAX_UPLOAD_BYTES:
            return _refused(413, _TOO_LARGE)
        if self._requests >= MOST_REQUESTS or self._bytes + size > _MOST_BYTES_HELD:
            return _refused(503, "the service is busy; try again", {"Retry-After": "1"})
        return None


def _names_loopback(address: str) -> bool:
    try:
        return is_loopback(urlsplit(address).hostname or "")
    except ValueError:
        return False


def _refused(status: int, cause: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": cause}, status, headers)


def _limited(receive: Receive, size: int) -> Receive:
    """A body of unstated length is counted as it comes, and a stalled one gives up its place."""
    deadline = asyncio.get_running_loop().time() + _SECONDS_FOR_AN_UPLOAD

    async def counted() -> Message:
        nonlocal size
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"the upload took more than {_SECONDS_FOR_AN_UPLOAD} s") from None
        size -= len(message.get("body", b""))
        if size < 0:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counted
