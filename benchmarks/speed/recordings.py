"""Gaze files, on one core."""

import gzip
import warnings

import mne
import numpy as np
import polars as pl
import pymovements
from timing import as_long, faster, seconds_each, watched

import irispad
from irispad.gaze.writing import write_gaze
from irispad.simulate.blinks import with_blinks
from irispad.simulate.fixations import generate_fixation

# The columns that the reader uses, the separator, and the lines above the header.
TABLES = {
    "gazebase/S_2001_S1_TEX.csv.gz": ([0, 1, 2, 3], ",", 0),
    "texas-state/step_ramp.txt.gz": ([1, 2, 3, 5, 7, 8, 10], "\t", 0),
    "tobii/pro_lab.tsv.gz": ([0, 1, 2, 15, 16, 36, 41, 42, 43, 44, 57, 58, 61, 64, 65, 67], "\t", 0),
    "smi/iview.txt.gz": ([0, 1, 2, 21, 22, 23, 24], "\t", 38),
}


def rows(arguments):
    def unzipped(name):
        copy = arguments.scratch / name.split("/")[-1].removesuffix(".gz")
        copy.write_bytes(gzip.decompress((arguments.data / "gaze/formats" / name).read_bytes()))
        return copy

    warnings.simplefilter("ignore")
    path = unzipped("eyelink/left_eye.asc.gz")
    ours, by_mne, by_pymovements = seconds_each(
        lambda: irispad.measure(path).features,
        lambda: mne.io.read_raw_eyelink(path, verbose="error"),
        lambda: pymovements.gaze.from_asc(path),
        rounds=9,
    )
    yield faster("ASC file to 18 features", ours, "MNE's reading", by_mne, "20x")
    yield faster("The same", ours, "pymovements' reading", by_pymovements)
    for name, (columns, separator, skipped) in TABLES.items():
        table = unzipped(name)
        options = {"columns": columns, "separator": separator, "skip_lines": skipped, "ignore_errors": True}
        ours, peer = seconds_each(
            lambda it=table: irispad.read_gaze(it),
            lambda it=table, options=options: pl.read_csv(it, **options),
        )
        title = f"`read_gaze`, {name.split('/')[0]}, {table.stat().st_size / 1e6:.1f} MB"
        yield as_long(title, ours, "Polars on the columns used", peer, "2x at most")

    rng, model = np.random.default_rng(4), arguments.scratch / "gaze.irispad"
    for person in range(10):
        write_gaze(arguments.scratch / f"fixations/live/{person}/0.csv", generate_fixation(rng, 4))
    irispad.fit(arguments.scratch / "fixations", max_apcer=1, jobs=1).save(model)
    tenth, hour = (
        watched(arguments, "check", long_asc(arguments.scratch, it, rng), "--model", model) for it in (6, 60)
    )
    title = f"`irispad check`, an hour of binocular ASC at 1000 Hz ({hour.all_mb:.0f} MB)"
    yield as_long(title, hour.seconds, "Six minutes", tenth.seconds, "under 1 GB")


def long_asc(folder, minutes, rng):
    layout = {"separator": "\t", "line_terminator": "\r\n", "null_value": "   .", "float_precision": 1}
    with (folder / "long.asc").open("wb") as stream:
        stream.write(b"MSG\t0 GAZE_COORDS 0 0 1279 1023\r\nSTART\t0\tLEFT\tRIGHT\tSAMPLES\r\n")
        for part in range(6 * minutes):
            x, y = 40 * with_blinks(generate_fixation(rng, 10), rng).position + 600
            eye = {"x": x, "y": y, "pupil": np.full(len(x), 1234.0)}
            cells = pl.DataFrame(eye | {f"right_{name}": it for name, it in eye.items()}, nan_to_null=True)
            samples = cells.with_row_index(offset=1_000_000 + part * len(x)).with_columns(
                status=pl.lit(".....")
            )
            samples.write_csv(stream, include_header=False, **layout)
        stream.write(b"END\t0\tSAMPLES\tRES\t40.0\t40.0\r\n")
    return folder / "long.asc"
