"""`irispad serve` on loopback under 32 clients, which share the machine's cores with it."""

import subprocess
import time

import psutil
from timing import IRISPAD, image_manifest, memory_of, watched

import irispad

CLIENTS, SECONDS, FILES = 32, 60, 20

# Each answer names its file, so that it can be held against that file's score.
LOAD = """
local requests, scores, turn, threads = {}, {%s}, 0, {}
right, refused, wrong = 0, 0, 0
function setup(thread) table.insert(threads, thread) end
function init()
  local form = '--b\\r\\nContent-Disposition: form-data; name="file"; filename="'
  for number = 1, #scores do
    local content = io.open("eyes/" .. number .. ".png", "rb"):read("*a")
    local body = form .. number .. '"\\r\\n\\r\\n' .. content .. "\\r\\n--b--\\r\\n"
    requests[number] = wrk.format("POST", nil, {["Content-Type"] = "multipart/form-data; boundary=b"}, body)
  end
end
function request() turn = turn %% #requests + 1; return requests[turn] end
function response(status, _, body)
  local score, number = body:match('"score":([^,]+)'), body:match('"input":"(%%d+)')
  if status == 503 then refused = refused + 1
  elseif status == 200 and tonumber(score) == scores[tonumber(number)]
  then right = right + 1 else wrong = wrong + 1 end
end
function done(summary)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  print(threads[1]:get("right"), threads[1]:get("refused"), threads[1]:get("wrong") + lost)
end
"""


def rows(arguments):
    folder = arguments.scratch
    batch = (
        10_000
        / watched(arguments, "check", image_manifest(folder, 10_000), "--out", folder / "out.csv").seconds
    )
    scores = (repr(irispad.check(folder / f"eyes/{number}.png").score) for number in range(1, FILES + 1))
    (folder / "load.lua").write_text(LOAD % ", ".join(scores))
    with psutil.Popen(
        [IRISPAD, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, env=arguments.environment
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            command = [
                "wrk",
                "-t1",
                f"-c{CLIENTS}",
                f"-d{SECONDS}s",
                "--timeout",
                "10s",
                "-s",
                "load.lua",
                f"{address}/v1/check",
            ]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as load:
                time.sleep(10)
                early = sum(memory_of(server))
                right, refused, wrong = map(int, load.communicate()[0].splitlines()[-1].split())
            late = sum(memory_of(server))
        finally:
            server.terminate()
    title = f"{CLIENTS} clients for a minute: {right:,} right, {refused} refused, {wrong} wrong or lost"
    yield (
        title,
        f"{right / SECONDS:.0f} a second",
        f"Batch `check`, {batch:.0f} a second",
        f"{100 * right / SECONDS / batch:.0f} %",
        "70 %",
    )
    yield (
        "Memory after the minute",
        f"{late:.0f} MB",
        f"After 10 s, {early:.0f} MB",
        f"{late / early:.2f}x the memory",
        "flat",
    )
