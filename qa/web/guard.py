"""Refuses requests from other sites, and bodies past the limit."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 64 * 2**20  # bytes
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TOO_LARGE = f"The request is larger than the limit of {MAX_BODY // 2**20} MB."
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str] = ()) -> None:
        self.app, self.hosts = app, {name.lower() for name in (*LOOPBACK, *hosts)}

    def _is_ours(self, host: str) -> bool:
        try:
            return "@" not in host and urlsplit(f"//{host}").hostname in self.hosts
        except ValueError:
            return False

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if not self._is_ours(host):
            return 400, "This server does not go by that Host. Start it with --allow-host to add a name."
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return 403, "Requests from other sites are refused."
        return (413, TOO_LARGE) if not length.isdecimal() or int(length) > MAX_BODY else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > MAX_BODY:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        await (JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app)(scope, bounded, with_headers)
