"""Ten million scores of three species and 100,000 subjects."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import ndtr
from timing import as_long, faster, seconds_each, watched

import irispad

sys.path.append(str(Path(__file__).parents[1]))
from evaluation import bob_eers

COUNT = 10_000_000


def rows(arguments):
    if not arguments.peers:
        sys.exit("the part `scores` needs --peers")
    rng, path = np.random.default_rng(0), arguments.scratch / "scores.csv"
    attack, subject = rng.random(COUNT) < 0.5, rng.integers(0, COUNT // 100, COUNT)
    values = ndtr(rng.standard_normal(COUNT) + np.where(attack, 1.5, -1.5))
    kind = pl.Series(["print", "textured_lens", "display"]).gather(rng.integers(0, 3, COUNT))
    pl.DataFrame({"attack": attack, "score": values, "kind": kind, "subject": subject}).lazy().select(
        path=pl.format("captures/{}/{}.png", "subject", pl.int_range(pl.len())),
        label=pl.when("attack").then(pl.lit("attack")).otherwise(pl.lit("bona_fide")),
        species=pl.when("attack").then("kind"),
        subject="subject",
        score="score",
        threshold=0.5,
    ).sink_csv(path)
    ((eer, peer),) = bob_eers(arguments.peers, arguments.scratch, [(values[~attack], values[attack])])
    found = irispad.evaluate(path, intervals=False)
    assert abs(found.eer.value - eer) < 1e-6
    plain, with_intervals = seconds_each(
        *(lambda it=it: irispad.evaluate(found.scores, intervals=it) for it in (False, True)), rounds=1
    )
    yield faster("`evaluate`, 10 million scores in memory", plain, "bob.measure's EER", peer, "1x")
    yield as_long("The same with intervals", with_intervals, "bob.measure's EER", peer)
    spent = watched(arguments, "evaluate", path, "--json")
    title = f"`irispad evaluate` on them as a file, with intervals ({spent.all_mb:,.0f} MB)"
    yield as_long(title, spent.seconds, "bob.measure's EER", peer, "under 2 GB")
