"""Mutate valid files, and report any outcome but a result or an `IrispadError`.

    python benchmarks/fuzz.py [SECONDS_A_FORMAT] [SEED]

Each finding is saved in `findings/`, to be turned into a test.
"""

import io
import re
import struct
import sys
import tempfile
import time
import traceback
import warnings
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

import irispad
from irispad.detectors.model_file import write_members
from irispad.detectors.summary import summary_lines
from irispad.simulate.eyes import generate_eye
from irispad.simulate.fixations import generate_fixation
from irispad.video.files import write_clip

WORDS = (
    b"",
    b"-1",
    b"0",
    b"1e308",
    b"nan",
    b"inf",
    b"9" * 30,
    b".",
    b"\t",
    b"\n",
    b'"',
    b"null",
    b"[]",
    b"{}",
    b"\xff",
)
SLOWEST_SECONDS = 5
EYE = generate_eye(1, size=(200, 150), iris_radius=45).pixels()
FIXATION = generate_fixation(np.random.default_rng(0), 3, 250)


def mutated(content, rng):
    for _ in range(rng.integers(1, 4)):
        # Headers hold most of a parser's decisions.
        at = int(rng.integers(min(len(content), rng.choice([80, 600, 10**9])) + 1))
        kind = rng.integers(5)
        if kind == 0:
            content = content[:at] + rng.bytes(1) + content[at + 1 :]
        elif kind == 1:
            content = content[:at] + content[at + int(rng.choice([1, 10, 200, 10**9])) :]
        elif kind == 2:
            content = content[:at] + content[int(rng.integers(at + 1)) :][:200] + content[at:]
        else:
            word = WORDS[rng.integers(len(WORDS))]
            content = content[:at] + re.sub(rb"[\w.]+", lambda _, word=word: word, content[at:], count=1)
    return content


def encoded(form):
    buffer = io.BytesIO()
    np.save(buffer, EYE) if form == "npy" else Image.fromarray(EYE).save(buffer, form)
    return buffer.getvalue()


def seeds(folder):
    png, rows = encoded("png"), list(enumerate(40 * FIXATION.position.T[:150] + 500))
    asc = "MSG\t0 GAZE_COORDS 0 0 1279 1023\nSTART\t0\tLEFT\tSAMPLES\n"
    asc += "SAMPLES\tGAZE\tLEFT\tRATE\t250.00\tTRACKING\tCR\n"
    asc += "".join(f"{4 * index}\t{x:.1f}\t{y:.1f}\t900.0\t...\n" for index, (x, y) in rows)
    write_clip(folder / "seed.mp4", irispad.Clip.from_frames([EYE] * 4))
    header_2005 = struct.pack(">IHBHHHHHHBB16x", 0, 0, 1, 45, 0, 0, 2, 200, 150, 8, 0)
    header_2011 = struct.pack(
        ">IHBBI14xBHBBBBHHB18xI", 0, 1, 0, 1, 0, 0, 1, 1, 1, 14, 0, 200, 150, 8, len(png)
    )
    return {
        "a.asc": f"{asc}END\t600\tSAMPLES\tRES\t40.0\t40.0\n".encode(),
        "a.csv": (
            "time_ms,x_deg,y_deg\n"
            + "".join(f"{4 * it},{x / 999:.3f},{y / 999:.3f}\n" for it, (x, y) in rows)
        ).encode(),
        "2005.iso": b"IIR\x00010\0" + header_2005 + struct.pack(">BH7xI", 1, 1, EYE.size) + EYE.tobytes(),
        "2011.iso": b"IIR\x00020\0" + header_2011 + png,
        "a.mp4": (folder / "seed.mp4").read_bytes(),
        **{f"a.{form}": encoded(form) for form in ("png", "jpeg", "tiff", "bmp", "ppm", "npy")},
    }


def trials(folder, rng):
    """For each format, a function that writes a mutant and gives its path, and one that uses it."""
    for name, content in seeds(folder).items():
        yield (
            name,
            lambda path, it=content: path.write_bytes(mutated(it, rng)),
            lambda path: irispad.measure(path).to_dict(),
        )
    for kept in sorted((Path(__file__).parents[1] / "tests" / "models").rglob("*.irispad")):
        members = irispad.load_model(kept).members()

        def write(path, members=members):
            name = "model.json" if rng.random() < 0.4 else rng.choice(list(members))
            write_members(path, {**members, name: mutated(members[name], rng)})

        def use(path):
            model = irispad.load_model(path)
            summary_lines(model)
            irispad.check(EYE if model.kind == "image" else FIXATION, model)

        yield kept.name, write, use


def fuzz(seconds=20, seed=0):
    warnings.simplefilter("ignore")
    seen, findings = set(), Path("findings")
    with tempfile.TemporaryDirectory() as folder:
        for name, write, use in trials(Path(folder), np.random.default_rng(seed)):
            path, end = Path(folder, name), time.monotonic() + seconds
            for done in count(1):  # noqa: B007
                write(path)
                started, fault = time.monotonic(), None
                try:
                    use(path)
                except irispad.IrispadError:
                    pass
                except Exception as error:
                    own = [
                        it for it in traceback.extract_tb(error.__traceback__) if "irispad" in it.filename
                    ][-1]
                    fault = f"{type(error).__name__} at {Path(own.filename).name}:{own.lineno}"
                fault = fault or (time.monotonic() - started > SLOWEST_SECONDS and f"slow on {name}")
                if fault and fault not in seen:
                    seen.add(fault)
                    findings.mkdir(exist_ok=True)
                    (findings / f"{len(seen)}-{name}").write_bytes(path.read_bytes())
                    print(f"  {len(seen)}-{name}: {fault}")
                if time.monotonic() > end:
                    break
            print(f"{name}: {done:,} mutants", flush=True)
    return len(seen)


if __name__ == "__main__":
    sys.exit(bool(fuzz(*map(int, sys.argv[1:]))))
