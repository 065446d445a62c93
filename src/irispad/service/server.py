"""Listening."""

import socket
from collections.abc import Callable

import cv2
import uvicorn

from irispad.api.models import Models
from irispad.core.errors import UsageError
from irispad.core.pools import core_count
from irispad.service.app import create_app
from irispad.service.guard import is_loopback

_SHORTEST_TOKEN = 16


def serve(
    models: Models,
    host: str,
    port: int,
    token: str | None,
    jobs: int | None,
    gaze: dict[str, str] | None,
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted. Port 0 takes a free one; `announce` is told the address."""
    if token is None and not is_loopback(host):
        raise UsageError(f"{host!r} is not loopback, so it needs a token: set IRISPAD_TOKEN or give --token")
    if token is not None and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise UsageError(f"the token must be at least {_SHORTEST_TOKEN} ASCII characters")
    models.image  # noqa: B018 - loaded now, so that a healthy service can answer
    # Requests already fill the cores.
    cv2.setNumThreads(1)
    app = create_app(models, token, jobs or core_count(), gaze)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise UsageError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        config = uvicorn.Config(
            app, log_level="error", access_log=False, server_header=False, ws="none", proxy_headers=False
        )
        uvicorn.Server(config).run([listener])
