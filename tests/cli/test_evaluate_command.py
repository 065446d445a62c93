import csv
from html.parser import HTMLParser

import pytest

from irispad.image.writing import write_png

KEYS = "bona_fide attacks threshold bpcer apcer apcer_pooled species bpnrr apnrr eer auroc"
KEYS += " bpcer_at_apcer intervals"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def scores(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text(
        "path,label,score,threshold\na.png,live,0.1,0.5\nb.png,live,0.6,0.5\nc.png,print,0.9,0.5\n"
    )
    return path


def test_json_has_one_object_for_each_file_with_the_fixed_keys(run, scores):
    done = run("evaluate", scores, scores, "--json")
    assert (done.status, len(done.rows)) == (0, 2)
    assert set(KEYS.split()) <= set(done.rows[0])


def test_people_get_counts_a_comparison_and_the_rule_for_non_responses(run, scores, tmp_path):
    (tmp_path / "other.csv").write_text(scores.read_text().replace("0.6", "0.2"))
    done = run("evaluate", scores, tmp_path / "other.csv")
    for words in "Side by side", "other.csv", "1 of 2", 'non-response counts as "attack"':
        assert words in done.out


def test_what_check_writes_evaluates_like_the_dataset_itself(run, live_folder, quality_model_file, tmp_path):
    manifest, out = tmp_path / "list.csv", tmp_path / "scores.csv"
    rows = (f"{live_folder}/live/00{n}/0.png,{'attack' if n % 2 else 'bona_fide'},00{n}\n" for n in range(6))
    manifest.write_text("path,label,subject\n" + "".join(rows))
    run("check", manifest, "--model", quality_model_file, "--out", out)
    (from_scores,) = run("evaluate", out, "--json").rows
    done = run("evaluate", manifest, "--model", quality_model_file, "--json")
    assert {key: from_scores[key] for key in KEYS.split()} == {key: done.rows[0][key] for key in KEYS.split()}
    assert from_scores["elapsed_ms"]["median"] > 0
    assert done.rows[0]["test_result"] is False
    assert "not a test result" in done.err
    shown = run("evaluate", manifest, "--model", quality_model_file).out
    assert "NOT a test result" in shown
    assert "3 bona fide, 3 attack; 6 subjects" in shown


def test_names_that_look_like_html_or_formulas_stay_text(run, tmp_path):
    source, report, out = tmp_path / "<b>scores.csv", tmp_path / "report.html", tmp_path / "rates.csv"
    name, species = "<script>alert(1)</script>.png", "=cmd|'<svg/onload=x>'!$\\frac$"
    with source.open("w", newline="") as stream:
        rows = [(name, "attack", species, "@SUM(1)", 0.1), ("b.png", "live", "", "@SUM(1)", 0.2)]
        csv.writer(stream).writerows([("path", "label", "species", "site", "score"), *rows])
    assert (
        run("evaluate", source, "--threshold", 0.5, "--by", "site", "--report", report, "--out", out).status
        == 0
    )
    page = Page(report)
    assert not page.tags & {"script", "svg", "b"}
    assert name in page.text
    assert species in page.text
    with out.open(newline="") as stream:
        cells = {cell for row in csv.reader(stream) for cell in row}
    assert {"'" + species, "'@SUM(1)"} <= cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_the_report_stands_alone_and_holds_eyes_only_on_request(run, scores, capture, tmp_path):
    write_png(tmp_path / "b.png", capture(0))
    run("evaluate", scores, "--report", tmp_path / "plain.html", "--seed", 7)
    run("evaluate", scores, "--report", tmp_path / "eyes.html", "--images")
    plain, eyes = Page(tmp_path / "plain.html"), Page(tmp_path / "eyes.html")
    assert [address.split(";")[0] for address in plain.addresses] == ["data:image/svg+xml"] * 2
    assert sum(address.startswith("data:image/jpeg") for address in eyes.addresses) == 1
    for words in "b.png", "irispad evaluate", "--seed 7", "numpy":
        assert words in plain.text


@pytest.mark.parametrize("option", ["--out", "--report"])
def test_no_output_is_written_over_the_scores(run, scores, option):
    before = scores.read_bytes()
    assert run("evaluate", scores, option, scores).status == 2
    assert scores.read_bytes() == before


def test_a_missing_score_file_is_named(run, tmp_path):
    done = run("evaluate", tmp_path / "gone.csv")
    assert done.status == 2
    assert "gone.csv" in done.err
