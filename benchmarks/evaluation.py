"""How right `irispad evaluate` is.

    python benchmarks/evaluation.py coverage
    python benchmarks/evaluation.py agreement --scores DIR --bob PYTHON

bob.measure needs an older NumPy than irispad does, so `--bob` names the Python of an environment that has it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from irispad.evaluation.evaluate import evaluate
from irispad.evaluation.scores import BONA_FIDE, Scores

# For bob, high scores are bona fide and attacks are the negatives.
BOB = """
import json, sys, time
import numpy as np
import bob.measure
bob.measure.eer(np.array([0.0, 1.0]), np.array([0.5, 2.0]))  # Compiles.
for path in sys.argv[1:]:
    with np.load(path) as saved:
        attacks, bona_fide = -saved["attacks"], -saved["bona_fide"]
    started = time.process_time()
    eer = bob.measure.eer(attacks, bona_fide)
    print(json.dumps([float(eer), time.process_time() - started]))
"""

# Subjects, presentations of each in each class, the correlation within a subject, and the true BPCER.
POPULATIONS = [
    (100, (10, 10), 0.5, 0.10),
    (100, (1, 30), 0.5, 0.05),
    (30, (20, 20), 0.7, 0.10),
    (300, (8, 8), 0.3, 0.01),
    (1000, (1, 1), 0.0, 0.05),
]


def bob_eers(python, folder, pairs):
    """bob.measure's EER and its seconds, for each pair of bona fide and attack scores."""
    paths = [str(folder / f"{index}.npz") for index in range(len(pairs))]
    for path, (bona_fide, attacks) in zip(paths, pairs, strict=True):
        np.savez(path, bona_fide=bona_fide, attacks=attacks)
    output = subprocess.run([python, "-c", BOB, *paths], check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def coverage(arguments):
    """Both classes are unit normal, so every true rate is known."""
    names = ["BPCER", "APCER", "EER", "ACE", "AUROC", "BPCER at 10 %", "BPCER at 1 %"]
    print(f"| Subjects | Each | Correlation | True BPCER | {' | '.join(names)} | BPCER, subjects ignored |")
    print("|---" * (len(names) + 5) + "|")
    for people, (fewest, most), correlation, bpcer in POPULATIONS:
        threshold = -ndtri(bpcer)
        distance = threshold + 1.2
        apcer = ndtr(-1.2)
        truths = [bpcer, apcer, ndtr(-distance / 2), (bpcer + apcer) / 2, ndtr(distance / np.sqrt(2))]
        truths += [*(1 - ndtr(distance + ndtri(target)) for target in (0.1, 0.01)), bpcer]
        hits = np.zeros(len(truths))
        for run in range(arguments.runs):
            rng = np.random.default_rng([people, run])
            subject = np.tile(np.repeat(np.arange(people), rng.integers(fewest, most + 1, people)), 2)
            attack = np.arange(len(subject)) >= len(subject) // 2
            shared = rng.standard_normal((2, people))[attack.astype(int), subject]
            own = rng.standard_normal(len(subject))
            values = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own + distance * attack
            found = evaluate(
                Scores.from_arrays(values, attack, subjects=subject), threshold=threshold, seed=run
            )
            alone = Scores.from_arrays(values[~attack], attack[~attack])
            naive = evaluate(alone, threshold=threshold, one_class=True)
            rates = [found.bpcer, found.apcer, found.eer, found.ace, found.auroc]
            rates += [found.bpcer_at_apcer[0.1], found.bpcer_at_apcer[0.01], naive.bpcer]
            hits += [
                it.interval[0] <= truth <= it.interval[1] for it, truth in zip(rates, truths, strict=True)
            ]
        each = fewest if fewest == most else f"{fewest} to {most}"
        shares = " | ".join(f"{100 * share:.1f}" for share in hits / arguments.runs)
        print(f"| {people} | {each} | {correlation} | {100 * bpcer:g} % | {shares} |", flush=True)


def agreement(arguments):
    """LivDet-Iris 2025 score files against their expected rates, bob.measure and scikit-learn."""
    from sklearn.metrics import roc_auc_score

    expected = pl.read_csv(arguments.scores / "expected.csv").to_dicts()
    results = [evaluate(arguments.scores / row["path"], format="livdet2025") for row in expected]
    columns = [
        (it.scores.rows["score"].to_numpy(), (it.scores.rows["species"] != BONA_FIDE).to_numpy())
        for it in results
    ]
    with tempfile.TemporaryDirectory() as folder:
        peers = bob_eers(
            arguments.bob, Path(folder), [(values[~attack], values[attack]) for values, attack in columns]
        )
    print("| File | Distinct scores | Expected rates | EER | bob.measure | scikit-learn's AUROC |")
    print("|---" * 6 + "|")
    for row, found, (values, attack), (eer, _) in zip(expected, results, columns, peers, strict=True):
        ours = found.to_dict()
        worst = max(abs(ours[key] - value) for key, value in row.items() if key in ours)
        print(
            f"| {row['path']} | {len(np.unique(values)):,} | within {worst:.0e} | {ours['eer']:.6f} "
            f"| {eer:.6f} | within {abs(ours['auroc'] - roc_auc_score(attack, values)):.0e} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["coverage", "agreement"])
    parser.add_argument("--runs", type=int, default=500, help="simulated studies of each population")
    parser.add_argument("--scores", type=Path, default=Path("../shared/data/scores"))
    parser.add_argument("--bob", default=sys.executable, help="a Python that has bob.measure")
    chosen = parser.parse_args()
    {"coverage": coverage, "agreement": agreement}[chosen.part](chosen)
