"""The routes."""

import asyncio
import base64
import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, File, HTTPException, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel
from starlette.formparsers import MultiPartParser

import irispad
from irispad.api.models import Models
from irispad.core.errors import InputError, IrispadError
from irispad.core.limits import MAX_UPLOAD_BYTES
from irispad.core.values import Kind, Verdict
from irispad.service.guard import Guard
from irispad.service.uploads import Upload

# Starlette would spill an upload over 1 MB to disk.
MultiPartParser.spool_max_size = MAX_UPLOAD_BYTES + 1

_PRIVATE = {"Cache-Control": "no-store"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The token is missing or wrong"},
    413: {"description": "The upload is too large"},
    503: {"description": "Busy; try again"},
}
UploadedFile = Annotated[UploadFile, File(description="An image, ISO record, clip or gaze recording")]


class Channel(BaseModel):
    verdict: Verdict
    score: float | None
    threshold: float | None
    reason: str | None


class Checked(Channel):
    """The keys of `irispad check --json`. Only the verdict `bona_fide` is a pass."""

    input: str
    kind: Kind
    elapsed_ms: float
    likely_species: str | None
    eye: str | None = None
    channels: dict[str, Channel] | None = None


def create_app(
    models: Models, token: str | None = None, jobs: int = 1, gaze: dict[str, str] | None = None
) -> FastAPI:
    """`gaze` holds the options for reading every uploaded recording."""
    app = FastAPI(
        title="irispad",
        version=irispad.__version__,
        # Both viewers load scripts from other hosts, and telemetry would report on uploads.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, token=token)
    # Apart, so that no image waits behind a long clip. Matplotlib is not safe in several threads.
    quick, slow, drawing = ThreadPoolExecutor(jobs), ThreadPoolExecutor(jobs), ThreadPoolExecutor(1)
    page = (files("irispad.service") / "page.html").read_text("utf-8")

    @app.exception_handler(RequestValidationError)
    async def no_file(*_: object) -> JSONResponse:
        # The usual answer repeats what was sent.
        return JSONResponse({"detail": "send a multipart form with the file in the field `file`"}, 422)

    @app.post(
        "/v1/check",
        response_model=Checked,
        responses={**_REFUSALS, 422: {"model": Checked, "description": "The file cannot be read"}},
    )
    async def check(file: UploadedFile, request: Request) -> JSONResponse:
        """Judge one presentation."""
        if len((await request.form()).getlist("file")) > 1:
            raise HTTPException(422, "send one file a request")
        upload = Upload(file.filename or "upload", await file.read())
        threads = quick if upload.kind == "image" else slow
        result = await asyncio.wrap_future(threads.submit(upload.verdict, models, gaze or {}))
        return JSONResponse(result.to_dict(), 422 if result.unreadable else 200, _PRIVATE)

    @app.post(
        "/v1/plot", response_class=Response, responses={**_REFUSALS, 200: {"content": {"image/png": {}}}}
    )
    async def plot(file: UploadedFile) -> Response:
        """The picture of `irispad measure --plot`."""
        upload = Upload(file.filename or "upload", await file.read())
        try:
            picture = await asyncio.wrap_future(drawing.submit(upload.picture, gaze or {}))
        except IrispadError as error:
            raise HTTPException(422, error.cause if isinstance(error, InputError) else str(error)) from None
        return Response(picture, media_type="image/png", headers=_PRIVATE)

    @app.get("/v1/health")
    @app.get("/health", include_in_schema=False)
    async def health() -> dict[str, str]:
        """Answers once the models are loaded."""
        return {"status": "ok", "version": irispad.__version__}

    @app.get("/", include_in_schema=False)
    async def front_page() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _policy(page)})

    return app


def _policy(page: str) -> str:
    """Lets the page run its own script, and reach nothing but this service."""
    (script,) = re.findall(r"<script>(.*)</script>", page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = (
        f"script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src blob: data:; connect-src 'self'"
    )
    return f"default-src 'none'; {allowed}; frame-ancestors 'none'"
