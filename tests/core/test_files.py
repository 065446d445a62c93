import csv
import errno

import pytest

from irispad import IrispadError
from irispad.core.csv_output import csv_rows
from irispad.core.files import OutputNames, atomic_write


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), IrispadError)],
)
def test_a_failed_write_leaves_the_earlier_file(tmp_path, failure, raised):
    path = tmp_path / "model"
    path.write_text("earlier")

    def write_half():
        with atomic_write(path) as stream:
            stream.write(b"half")
            raise failure

    with pytest.raises(raised):
        write_half()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("model", "earlier")]


def test_names_never_collide_with_each_other_or_an_input(tmp_path):
    names = OutputNames(tmp_path, [tmp_path / "eye-2.png"])
    assert [names.claim(stem, ".png").name for stem in ("eye", "Eye", "eye")] == [
        "eye.png",
        "Eye-3.png",
        "eye-4.png",
    ]


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    with csv_rows(tmp_path / "out.csv", ["=a", "b", "c", "d"]) as write:
        write({"=a": "=SUM(1)", "b": "-1.5", "c": -2, "d": "@x"})
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["'=a", "b", "c", "d"], ["'=SUM(1)", "-1.5", "-2", "'@x"]]
