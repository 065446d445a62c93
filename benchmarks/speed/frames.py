"""Images in Python, on one core."""

import subprocess

import numpy as np
from densenet import forward_pass
from timing import faster, generated_frames, image_manifest, seconds_each

import irispad
from irispad.learning.estimators import FloatingSelector

IRIS_IQM = """
import sys, time, cv2, iris_iqm
frames = [cv2.imread(path, 0) for path in sys.argv[1:]]
iris_iqm.evaluate_array(frames[0])  # Compiles.
started = time.perf_counter()
for frame in frames:
    iris_iqm.evaluate_array(frame)
print((time.perf_counter() - started) / len(frames))
"""


def rows(arguments):
    densenet, manifest = forward_pass(), image_manifest(arguments.scratch, 100)
    files, frames = sorted(manifest.parent.glob("eyes/*.png"))[:30], generated_frames(30)
    fitted = irispad.fit(manifest, bpcer=0.05, max_apcer=1, jobs=1)

    def against_densenet(title, work, inputs, target=""):
        ours, peer = seconds_each(
            lambda: [work(it) for it in inputs], lambda: [densenet() for _ in range(3)], rounds=9
        )
        return ours / len(inputs), faster(title, ours / len(inputs), "DenseNet-121", peer / 3, target)

    for title, work, inputs, *target in (
        ("`check`, 640x480 array", irispad.check, frames, "15x"),
        ("The same with a fitted model", lambda it: irispad.check(it, fitted), frames),
        ("`check`, 320x240 array", irispad.check, generated_frames(30, (320, 240))),
        ("`check`, 2048x1536 array", irispad.check, generated_frames(4, (2048, 1536))),
        ("`check`, 640x480 PNG file", irispad.check, files),
        ("`measure` with mask, features and quality", lambda it: irispad.measure(it).to_dict(), frames),
    ):
        yield against_densenet(title, work, inputs, *target)[1]
    title = "Hough and 22 features, 640x480"
    ours, row = against_densenet(title, lambda it: irispad.measure(it, "hough").features, frames, "6x")
    yield row
    if arguments.peers:
        peer = subprocess.run([arguments.peers, "-c", IRIS_IQM, *files[:5]], capture_output=True, check=True)
        yield faster(title, ours, "iris-iqm", float(peer.stdout), "100x")
    yield hough(frames[0])
    yield from selection()


def hough(frame):
    from skimage import feature, transform

    def peer():
        edges = feature.canny(frame, sigma=3)
        for radii in np.arange(20, 70, 2), np.arange(80, 140, 2):
            transform.hough_circle_peaks(transform.hough_circle(edges, radii), radii, total_num_peaks=1)

    ours, theirs = seconds_each(lambda: irispad.measure(frame, "hough"), peer, rounds=3)
    return faster("Hough's two circles", ours, "scikit-image, 55 radii", theirs)


def selection():
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.naive_bayes import GaussianNB

    rng, classes = np.random.default_rng(0), np.arange(400) % 2
    vectors = rng.normal(size=(400, 22)) + np.outer(classes, rng.uniform(0, 1, 22))
    for criterion, folds in ("training", 0), ("cv", 5):
        peer = SequentialFeatureSelector(GaussianNB(), (1, 22), floating=True, cv=folds)
        ours = FloatingSelector(criterion)
        times = seconds_each(*(lambda it=it: it.fit(vectors, classes) for it in (ours, peer)), rounds=1)
        yield faster(f"SFFS, 400 x 22, criterion `{criterion}`", times[0], "mlxtend", times[1], "20x")
