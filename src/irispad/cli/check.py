"""`irispad check`."""

from collections import Counter

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, CsvPath, InputPaths, Jobs, ModelPath
from irispad.cli.printing import inert, print_error, progress_bar

_CSV_COLUMNS = ("score", "threshold", "verdict", "reason", "likely_species", "elapsed_ms")
_HEADINGS = {"verdict": 11, "score": 6, "input": 0}


@with_gaze_options
def check(
    paths: InputPaths,
    model_path: ModelPath = None,
    out: CsvPath = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    gaze: dict[str, str] | None = None,
) -> None:
    """Give a verdict for each presentation.

    Exits with 0 only if every one is bona fide, 1 if any is not, and 2 for wrong usage or an unreadable file.
    """
    from irispad.api.check import check_all
    from irispad.api.inputs import find_inputs
    from irispad.cli.rows import batch_output
    from irispad.core.files import refuse_overwriting
    from irispad.detectors.model import load_model

    model = load_model(model_path) if model_path else None
    refuse_overwriting(out, [model_path] if model_path else [])
    inputs = find_inputs(paths, model.kind if model else None, gaze)
    verdicts: Counter[str] = Counter()
    any_unreadable = False
    with batch_output(inputs, out, as_json, _CSV_COLUMNS, _HEADINGS) as emit:
        results = progress_bar(check_all(inputs, model, jobs), len(inputs), "Checking")
        for entry, result in zip(inputs, results, strict=True):
            verdicts[result.verdict] += 1
            remarks = [result.likely_species and f"likely {result.likely_species}", result.reason]
            if result.unreadable:
                any_unreadable, remarks = True, []
                print_error(inert(f"{result.input}: {result.reason}"))
            remark = f"  ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
            score = None if result.score is None else f"{result.score:.4f}"
            emit(entry, result.to_dict(), (result.verdict, score, result.input + remark))
    if not as_json and (out or len(inputs) > 1):
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
        print(inert(f"{tally}; written to {out}" if out else tally))
    raise typer.Exit(2 if any_unreadable else 0 if set(verdicts) == {"bona_fide"} else 1)
