"""Set up `.venv` on a machine with only Python, then run the demo, the tests or the linters in it.

python dev.py demo|test|lint [ARGUMENT]...
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "demo": [["irispad", "demo"]],
    "test": [["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    if status := subprocess.run([str(PROGRAMS / program), *arguments], cwd=folder).returncode:
        sys.exit(status)


def install(extra: str) -> None:
    """Install the project once, and again when its requirements change."""
    receipt, requirements = ENVIRONMENT / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == requirements:
        return
    print(f"Installing irispad into {ENVIRONMENT} ...", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extra}")
    receipt.write_bytes(requirements)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task = sys.argv[1]
    install("" if task == "demo" else "[dev]")
    for command in TASKS[task]:
        run(*command, *sys.argv[2:], folder=None if task == "demo" else ROOT)
