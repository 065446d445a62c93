"""`irispad demo`."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import click

from irispad.cli import options
from irispad.cli.fit import print_model
from irispad.cli.printing import inert, print_json, print_row, progress_bar
from irispad.cli.reports import save_report
from irispad.core.errors import InputError

_WIDTHS = 25, 11, 6, 0


@click.command()
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="Keep the data, models, plots and a report here."
)
@options.as_json
def demo(out: Path | None, as_json: bool) -> None:
    """Fit, check and report on generated data. Needs no file."""
    from irispad.demo.run import GENERATED, demo_report, run_demo

    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(out, "is not an empty folder, and the demo would write over what is there")
    if not as_json:
        print(GENERATED)
    parts = []
    with nullcontext(out) if out else tempfile.TemporaryDirectory() as folder:
        for shown in run_demo(Path(folder), progress_bar):
            parts.append(shown)
            if as_json:
                for truth, result in shown.trials:
                    print_json({**result.to_dict(), "generated": True, "shown": truth})
                continue
            print(f"\n{shown.title}\n")
            if shown.model:
                print_model(shown.model, as_json=False)
                print()
            print_row(("shown", "verdict", "score", "reason"), _WIDTHS)
            for truth, result in shown.trials:
                score = None if result.score is None else f"{result.score:.4f}"
                print_row((truth, result.verdict, score, result.reason or ""), _WIDTHS)
    if out:
        save_report(out / "report.html", demo_report(parts), seed=0, images=False, quiet=True)
    if not as_json:
        kept = f"Open {out / 'report.html'}." if out else "Add --out DIR for the files, plots and a report."
        print(f"\n{inert(kept)} Next, on a capture of your own: irispad check eye.png")
