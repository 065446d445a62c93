"""Every feature through every interface, as ratios to a peer in the same run: the table of docs/speed.md.

    python benchmarks/speed [PART]... [--peers PYTHON] [--data DIR] [--update docs/speed.md]

It needs Linux or macOS, an idle machine, and the `bench`, `serve` and `cluster` extras. bob.measure needs
an older NumPy, so `--peers` names the Python of an environment with it and iris-iqm. The service's
load comes from `wrk`. All inputs are generated anew, except the tracker files under `--data`.
"""

import argparse
import os
import re
import tempfile
from importlib import import_module
from pathlib import Path

from irispad.core.pools import ONE_THREAD

PARTS = "frames", "clips", "recordings", "scores", "commands", "batches", "service"

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--peers", help="a Python that has bob.measure and iris-iqm")
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--update", type=Path, metavar="PAGE", help="replace the marked tables in this page")
arguments = parser.parse_args()

# Before NumPy and Polars start their thread pools. Commands get the user's own environment.
arguments.environment = dict(os.environ, ORT_DISABLE_TELEMETRY="1")
os.environ.update(ONE_THREAD, ORT_DISABLE_TELEMETRY="1")

with tempfile.TemporaryDirectory() as scratch:
    arguments.scratch = Path(scratch)
    for part in arguments.parts or PARTS:
        lines = ["| Work | irispad | Against | Ratio | Target |", "|---|---:|---|---:|---|"]
        for row in import_module(part).rows(arguments):
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
        if arguments.update:
            table = f"<!-- {part} -->\n" + "\n".join(lines) + f"\n<!-- end of {part} -->"
            marked = re.compile(f"<!-- {part} -->.*<!-- end of {part} -->", re.DOTALL)
            arguments.update.write_text(marked.sub(table, arguments.update.read_text("utf-8")), "utf-8")
