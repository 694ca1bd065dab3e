"""Lets through only the page that this run opened."""

import secrets

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


class Guard:
    """Middleware that refuses a request without this run's token, host and origin.

    Any web site can send requests to this machine, or have its own name point here.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = PlainTextResponse("Open the address that `gamespace edit` printed.", 403)
        app = self._app if self._admits(HTTPConnection(scope)) else refusal
        await app(scope, receive, send_with_headers)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host")
        return (
            host in self._hosts
            and request.headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(request.query_params.get("token", "").encode(), self._token)
        )
