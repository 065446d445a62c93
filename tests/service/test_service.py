import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np
import pytest

import irispad
from irispad.core.limits import MAX_UPLOAD_BYTES
from irispad.gaze.writing import write_gaze
from irispad.service.guard import MOST_REQUESTS
from irispad.simulate.fixations import generate_fixation

TOKEN = "a-token-of-twenty-signs"


@contextmanager
def serving(folder, *options, **variables):
    """A client of a service on loopback. The service must neither log nor keep anything."""
    command = [sys.executable, "-m", "irispad", "serve", "--port", "0", *options]
    environment = {**os.environ, "TMPDIR": str(folder), **variables}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment, cwd=folder
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.kill()
        assert server.stdout.read() == ""
    assert not list(folder.iterdir())


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service")) as connected:
        yield connected


def upload(client, name, content, route="/v1/check", **options):
    return client.post(route, files={"file": (name, content)}, **options)


@contextmanager
def announced(client, size):
    """A connection that has announced an upload and sent none of it."""
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        head = f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n"
        connection.sendall(f"{head}Content-Type: multipart/form-data; boundary=b\r\n\r\n".encode())
        yield connection


def test_the_answer_is_that_of_check(client, living_png, living_mp4):
    for path in living_png, living_mp4:
        answer = upload(client, "no ending", path.read_bytes())
        assert answer.status_code == 200
        assert answer.json() | {"elapsed_ms": 0} == irispad.check(path).to_dict() | {
            "input": "no ending",
            "elapsed_ms": 0,
        }


def test_what_cannot_be_read_gets_422_and_no_path_is_opened(client, living_png):
    for name, content in (
        ("cut.png", living_png.read_bytes()[:999]),
        (str(living_png), b""),
        ("list.csv", f"path\n{living_png}".encode()),
    ):
        answer = upload(client, name, content)
        assert (answer.status_code, answer.json()["verdict"]) == (422, "no_response")
    assert client.post("/v1/check", data={"file": str(living_png)}).status_code == 422
    assert upload(client, "a.png", b"x", "/v1/plot").status_code == 422


def test_health_and_openapi(client):
    assert client.get("/v1/health").json()["status"] == "ok"
    assert "422" in client.get("/openapi.json").json()["paths"]["/v1/check"]["post"]["responses"]


def test_a_page_from_elsewhere_is_refused(client):
    for headers in {"Host": "example.invalid"}, {"Origin": "http://example.invalid"}:
        assert upload(client, "a.png", b"x", headers=headers).status_code == 403


def test_a_large_upload_is_refused_whether_or_not_it_states_its_size(client):
    with announced(client, MAX_UPLOAD_BYTES + 1) as connection:
        assert b" 413 " in connection.recv(100)
    parts = [
        b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n',
        *[bytes(1 << 20)] * 65,
    ]
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert client.post("/v1/check", content=iter(parts), headers=headers).status_code == 413


def test_overload_is_refused_and_passes(client, living_png):
    def comes_to(status, tries=200):
        return any(
            upload(client, "a.png", living_png.read_bytes()).status_code == status or time.sleep(0.05)
            for _ in range(tries)
        )

    with ExitStack() as stack:
        for _ in range(MOST_REQUESTS + 5):
            stack.enter_context(announced(client, 1000))
        # A place that is taken by a request that ends is offered again, so more keep coming.
        assert any(stack.enter_context(announced(client, 1000)) and comes_to(503, 3) for _ in range(60))
        assert client.get("/v1/health").status_code == 200
    assert comes_to(200)


def test_a_token_guards_a_gaze_service(gaze_model, tmp_path):
    gaze_model.save(tmp_path / "gaze.irispad")
    write_gaze(tmp_path / "trial.csv", generate_fixation(np.random.default_rng(0), 3, 250))
    (tmp_path / "empty").mkdir()
    content = (tmp_path / "trial.csv").read_bytes()
    with serving(tmp_path / "empty", "--model", tmp_path / "gaze.irispad", IRISPAD_TOKEN=TOKEN) as guarded:
        for header in {}, {"Authorization": "Bearer wrong"}:
            assert upload(guarded, "trial.csv", content, headers=header).status_code == 401
        answer = upload(guarded, "../trial.csv", content, headers={"Authorization": f"Bearer {TOKEN}"})
    assert answer.json()["score"] == irispad.check(tmp_path / "trial.csv", gaze_model).score


def test_another_address_needs_a_token(run, monkeypatch):
    monkeypatch.delenv("IRISPAD_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it began to listen"))
    refused = run("serve", "--host", "0.0.0.0")
    assert (refused.status, "token" in refused.err) == (2, True)


def test_the_page_in_chromium(client, living_png, tmp_path):
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("needs chromium and chromedriver")
    from selenium import webdriver
    from selenium.webdriver.support.ui import WebDriverWait

    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in (
        "headless",
        "no-sandbox",
        "disable-gpu",
        "disable-background-networking",
        "disable-dev-shm-usage",
    ):
        options.add_argument(f"--{flag}")
    (tmp_path / "<b>notes.png").write_text("no image")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as page:
        page.get(str(client.base_url))
        page.find_element("id", "file").send_keys(str(living_png))
        WebDriverWait(page, 60).until(lambda _: page.find_element("id", "plot").get_property("naturalWidth"))
        assert page.find_element("id", "verdict").text == "Bona fide"
        page.find_element("id", "file").send_keys(str(tmp_path / "<b>notes.png"))
        WebDriverWait(page, 60).until(lambda _: page.find_element("id", "verdict").text == "No response")
        assert "is not a PNG" in page.find_element("id", "reason").text
        assert "<b>notes.png" in page.find_element("id", "details").text
        assert not page.find_element("id", "plot").is_displayed()


def test_two_files_in_one_request_get_no_verdict(client, living_png):
    files = [("file", ("a.png", b"no image")), ("file", ("b.png", living_png.read_bytes()))]
    assert client.post("/v1/check", files=files).status_code == 422
