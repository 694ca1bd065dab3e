"""Serves one session to one browser. No request can name a file to read or write."""

import secrets
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from gamespace.editor.actions import ACTIONS
from gamespace.editor.guard import Guard
from gamespace.editor.questions import QUESTIONS
from gamespace.editor.session import Session
from gamespace.editor.worker import Stale
from gamespace.errors import MapError
from gamespace.report.web.document import document
from gamespace.report.web.encoder import Data

# The scripts share one scope with the viewer's, in this order.
_SCRIPTS = (
    *("server", "forms", "inspector", "scale", "tools", "handles", "image"),
    *("chrome", "remedies", "input", "editor"),
)
_CLIENT = ("editor.css", *(f"{name}.js" for name in _SCRIPTS))


class _Case(BaseModel):
    """The case that the page shows."""

    variant: str | None = None
    movement: str | None = None
    matchup: list[str] | None = None


class _Call(BaseModel):
    """The body of a request. `revision` is that of the draft which the page has seen."""

    revision: int
    case: _Case = _Case()
    arguments: Data = {}


class Server:
    """The local web server. It listens at once, so `address` can be opened before `run`."""

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session, token = session, secrets.token_urlsafe(24)
        try:
            self.socket = socket.create_server(("127.0.0.1", port))
        except OSError:
            raise MapError(f"--port {port}", "is taken or barred; choose another") from None
        port = self.socket.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}/?token={token}"
        routes = [
            Route("/", self._page),
            Route("/image", self._image),
            Route("/state", lambda _: JSONResponse(session.state())),
            Route("/behind", lambda _: JSONResponse(session.is_behind())),
            Route("/doing", lambda _: JSONResponse(session.worker.doing)),
            *(
                Route(f"/do/{name}", partial(_answer, self._do, name), methods=["POST"])
                for name in ACTIONS
            ),
            *(
                Route(f"/ask/{name}", partial(_answer, self._ask, name), methods=["POST"])
                for name in QUESTIONS
            ),
        ]
        failures = dict.fromkeys((MapError, Stale, ValidationError, OSError, Exception), _failure)
        app = Guard(Starlette(routes=routes, exception_handlers=failures), port, token)
        config = uvicorn.Config(
            app, log_level="error", lifespan="off", ws="none", proxy_headers=False
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serves requests until `stop` is called or the process is interrupted."""
        with self.socket:
            self._uvicorn.run([self.socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _page(self, _: Request) -> Response:
        latest = self.session.worker.latest.map.document
        data = {"state": self.session.state()}
        own = [Path(__file__).parent / "client" / name for name in _CLIENT]
        return HTMLResponse(document(latest.name, data, own, is_served=True))

    def _image(self, _: Request) -> Response:
        latest = self.session.worker.latest.map.document
        if (minimap := latest.file.source.minimap(latest.path)) is None:
            return Response(status_code=404)
        return Response(minimap.png(), media_type="image/png")

    def _do(self, name: str, call: _Call) -> object:
        action = partial(ACTIONS[name], self.session, **call.arguments)
        return self.session.change(call.revision, action, call.case.variant)

    def _ask(self, name: str, call: _Call) -> object:
        question = QUESTIONS[name].model_validate(call.arguments, context=self.session)
        return self.session.worker.ask(
            call.revision,
            call.case.model_dump(),
            question.answer,
            even_if_invalid=question.needs_only_floor,
        )


async def _answer(work: Callable[[str, _Call], object], name: str, request: Request) -> Response:
    """Does a request's work in a thread, so that the server stays free for others."""
    call = _Call.model_validate_json(await request.body())
    return await run_in_threadpool(lambda: JSONResponse(work(name, call)))


def _failure(_: Request, error: Exception) -> Response:
    """Tells the page what went wrong, as JSON."""
    if isinstance(error, Stale):
        return JSONResponse({"stale": True}, 409)
    if isinstance(error, MapError):
        return JSONResponse({"problems": error.problems}, 422)
    if isinstance(error, ValidationError):
        return JSONResponse({"problems": [fault["msg"] for fault in error.errors()]}, 400)
    if isinstance(error, OSError):
        return JSONResponse({"problems": [f"{error.filename}: {error.strerror}"]}, 422)
    return JSONResponse({"problems": [f"gamespace has a bug: {error!r}"]}, 500)
