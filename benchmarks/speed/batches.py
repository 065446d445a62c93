"""`irispad check` on manifests of 640x480 PNG files, writing CSV."""

import polars as pl
from distributed import LocalCluster
from timing import as_long, faster, image_manifest, watched


def rows(arguments):
    out, scores = arguments.scratch / "out.csv", []

    def checked(count, *options):
        spent = watched(arguments, "check", image_manifest(arguments.scratch, count), "--out", out, *options)
        scores.append(pl.read_csv(out)["score"][:10_000])
        assert scores[-1].equals(scores[0])
        return spent

    one, two, many = checked(10_000, "--jobs", 1), checked(10_000, "--jobs", 2), checked(100_000, "--jobs", 2)
    yield faster("10,000 images, `--jobs 2`", two.seconds, "`--jobs 1`", one.seconds, "1.7x")
    yield as_long("100,000 images, `--jobs 2`", many.seconds, "10,000", two.seconds, "10x")
    memory = (
        f"{many.largest_mb:.0f} MB",
        f"10,000, {two.largest_mb:.0f} MB",
        f"{many.largest_mb / two.largest_mb:.2f}x the memory",
    )
    yield "Its largest process", *memory, "the same, under 400 MB"
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        spent = checked(10_000, "--scheduler", cluster.scheduler_address)
    yield as_long(
        "10,000 images, two Dask workers", spent.seconds, "`--jobs 2`", two.seconds, "1.25x at most"
    )
