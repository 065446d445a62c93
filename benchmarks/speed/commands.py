"""Whole processes."""

import compileall
import subprocess
import sys

from timing import IRISPAD, as_long, image_manifest, seconds_each, watched

import irispad


def rows(arguments):
    def command(*words):
        return lambda: subprocess.run(words, stdout=subprocess.DEVNULL, env=arguments.environment)

    # As pip does on installing, and has done for the peer's libraries.
    compileall.compile_dir(irispad.__path__[0], quiet=1)
    manifest = image_manifest(arguments.scratch, 100)
    check, helping, imports = seconds_each(
        command(IRISPAD, "check", arguments.scratch / "eyes/0.png"),
        command(IRISPAD, "--help"),
        command(sys.executable, "-c", "import numpy, cv2, onnxruntime"),
    )
    peer = "Importing NumPy, OpenCV and ONNX Runtime"
    yield as_long("`irispad check one.png`", check, peer, imports, "2x at most")
    yield as_long("`irispad --help`", helping, "The same", imports, "under 0.3 s")
    options = "--out", arguments.scratch / "m.irispad", "--bpcer", "0.02", "--max-apcer", "1"
    few = watched(arguments, "fit", manifest, *options)
    many = watched(arguments, "fit", image_manifest(arguments.scratch, 500, people=500), *options)
    title = f"`irispad fit`, 500 images of 640x480 ({many.all_mb:.0f} MB)"
    yield as_long(title, many.seconds, "100 images", few.seconds, "under a minute and 2 GB")
