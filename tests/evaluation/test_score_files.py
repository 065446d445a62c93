import csv

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from irispad.core.errors import IrispadError
from irispad.evaluation.evaluate import evaluate
from irispad.evaluation.score_formats import score_format

OURS = """path,label,species,subject,score,threshold,verdict,reason
a.png,bona_fide,,1,0.25,0.5,bona_fide,
b.png,bona_fide,,2,0.5,0.5,attack,
c.png,bona_fide,,3,,0.5,no_response,no eye found
d.png,attack,print,4,0.25,0.5,bona_fide,
e.png,attack,lens,5,0.75,0.5,attack,
"""
SAME_DECISIONS = {
    "ours": (OURS, {}),
    "spreadsheet": (
        "Lab 3\n\n" + OURS.replace(",", ";").replace("0.", "0,").title().replace("\n", "\r\n"),
        {},
    ),
    "livdet2025": (
        "0,.25,live\n0.0,0.5,real\n0,-1.0,live\n1.0,0.25,print\n1,0.75,lens\n",
        {"format": "livdet2025"},
    ),
    "bob": (
        "claimed_id,test_label,is_bonafide,attack_type,score\n1,a,True,,2\n2,b,true,,1.9\n3,c,TRUE,,nan\n"
        "4,d,False,print,2\n5,e,False,lens,-7\n",
        {"threshold": 2},
    ),
    "named columns": (
        "Is live\tLiveness\tKind\n1\t50\t\n1\t49\t\n1\t-1000\t\n0\t50\tprint\n0\t3\tlens\n",
        {
            "format": score_format(
                score="Liveness",
                label="Is live",
                species="Kind",
                higher="live",
                bona_fide_label="1",
                failure=-1000,
            ),
            "threshold": 50,
        },
    ),
    "numbered columns": (
        "-3 live\n0 live\nNone live\n-3 print\n4 lens\n",
        {
            "format": score_format(score="1", label="2", higher="attack", bona_fide_label="live"),
            "threshold": 0,
        },
    ),
}


@pytest.fixture
def evaluated(tmp_path):
    def run(text, **options):
        (tmp_path / "scores.csv").write_bytes(text.encode())
        return evaluate(tmp_path / "scores.csv", **options)

    return run


@pytest.mark.parametrize("name", SAME_DECISIONS)
def test_each_format_keeps_its_direction_tie_rule_and_failures(evaluated, name):
    text, options = SAME_DECISIONS[name]
    found = evaluated(text, **options)
    assert (found.bpcer.errors, found.bpnrr.errors, found.bona_fide) == (2, 1, 3)
    assert {name: each.apcer.value for name, each in found.species.items()} == {"print": 1, "lens": 0}
    assert found.threshold == options.get("threshold", 0.5)
    again = evaluated(text, **{**options, "threshold": found.eer_threshold})
    assert again.ace.value == found.eer.value


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("label,score\nlive,0.1\nlive,0.2\n", {}, "one class only: all 2 rows are bona fide"),
        ("label,score\nlive,0.1\n\nlvie,0.2\n", {}, "line 4: the label 'lvie' is not known"),
        ("label,score\n0,0.1\n1,0.2\n", {}, "line 2: the label '0' .*--attack-label"),
        ("label,score\nlive,0.1\n,0.2\n", {}, "line 3: the label is empty"),
        ("label,score\nlive,0.1\nfake,high\n", {}, "line 3: score is 'high', not a number"),
        ("label,score\nlive,0.1\nfake,inf\n", {}, "line 3: .* not a finite number"),
        ("label,score\nlive,0.1\nfake,80\n", {}, "line 3: the score 80 is not from 0 to 1"),
        ("label,species,score\nlive,print,0.1\n", {}, "line 2: .* is an attack"),
        ("label,score,verdict\nfake,,bona_fide\n", {}, "line 2: there is a verdict, but no score"),
        ("path,score\na.png,0.1\n", {}, "no column 'label'"),
        ("label,score\n", {}, "has no rows"),
        (OURS, {"by": "sensor"}, "no column 'sensor'"),
        ("0,0.1,live\n1,0.2,morph\n", {}, "--format livdet2025"),
        ("0,0.1,live\n2,0.2,morph\n", {"format": "livdet2025"}, "line 2: the label '2' is not known"),
        ("1,0.1,live\n0,0.2,morph\n", {"format": "livdet2025"}, "line 1: .*'live'"),
        (
            "y,score\n1,.9\n0,.1\n2,.3\n",
            {"format": score_format(label="y", attack_label="1")},
            "line 4: the label '2'",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_row(evaluated, text, options, cause):
    with pytest.raises(IrispadError, match=rf"scores\.csv: .*{cause}"):
        evaluated(text, **options)


def test_a_named_score_column_needs_its_direction():
    with pytest.raises(IrispadError, match="--higher"):
        score_format(score="liveness")


def test_species_are_neither_merged_nor_pooled_with_simulated_ones(evaluated):
    text = "label,species,simulated,score\nlive,,,.1\nfake,screen,,.1\n"
    text += "fake,replay,,.9\nfake,replay,yes,.1\nfake,gel,yes,.9\n"
    species = evaluated(text, threshold=0.5).to_dict()["species"]
    assert {name: (it["apcer"], it["simulated"]) for name, it in species.items()} == {
        "screen": (1, False),
        "replay": (0, False),
        "replay (simulated)": (1, True),
        "gel": (0, True),
    }


def test_a_breakdown_may_have_groups_of_one_class(evaluated):
    text = "label,Sensor,split,score\nlive,A,test,.1\nfake,A,test,.2\nlive,B,test,.7\nfake,B,train,.9\n"
    groups = evaluated(text, threshold=0.5, by="sensor", split="test").by
    assert (groups["A"].apcer.value, groups["A"].bpcer.value) == (1, 0)
    assert (groups["B"].apcer, groups["B"].eer, groups["B"].bpcer.value) == (None, None, 1)


@pytest.mark.parametrize(
    ("goal", "bpcer", "apcer"), [({}, 0.5, 0.5), ({"bpcer": 0.1}, 0, 1), ({"apcer": 0.1}, 1, 0)]
)
def test_a_threshold_is_chosen_on_one_set_and_applied_to_another(evaluated, tmp_path, goal, bpcer, apcer):
    development = tmp_path / "dev.csv"
    development.write_text("label,subject,score\nlive,1,.1\nlive,2,.7\nfake,3,.3\nfake,4,.9\n")
    text = "label,subject,score\nlive,5,.35\nlive,6,.6\nfake,7,.4\nfake,8,.65\n"
    found = evaluated(text, threshold_from=development, **goal)
    assert (found.bpcer.value, found.apcer.value, found.test_result) == (bpcer, apcer, None)
    assert evaluated(text.replace(",5,", ",1,"), threshold_from=development, **goal).test_result is False


def test_a_threshold_chosen_on_the_same_scores_is_no_test_result(evaluated):
    found = evaluated("label,score\nlive,0.1\nfake,0.3\n")
    assert (found.threshold, found.test_result) == (pytest.approx(0.2), False)


def test_livdet_2025_entrants_match_their_expected_rates(shared_data):
    with (shared_data / "scores" / "expected.csv").open() as listing:
        expected = list(csv.DictReader(listing))
    assert expected
    for row in expected:
        path = shared_data / "scores" / row.pop("path")
        found = evaluate(path, format="livdet2025", intervals=False).to_dict()
        found["no_response"] = found["counts"]["bpnrr"]["errors"] + found["counts"]["apnrr"]["errors"]
        assert {key: found[key] for key in row} == pytest.approx(
            {k: float(v) for k, v in row.items()}, abs=1e-6
        )
        assert found["auroc"] == pytest.approx(
            roc_auc_score(*np.loadtxt(path, delimiter=",", usecols=(0, 1)).T)
        )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_read_in_parts_gives_the_same_rates_and_line_numbers(tmp_path, monkeypatch, encoding):
    rows = [f'"é\n{n}.png";{"attack" if n % 2 else "live"};0,{n * 37 % 100:02}' for n in range(200)]
    path = tmp_path / "scores.csv"
    path.write_text("\r\n".join(["Lab 3", "path;label;score", *rows]), encoding, newline="")
    whole = evaluate(path, threshold=0.5).to_dict()
    monkeypatch.setattr("irispad.core.text_files._PART_BYTES", 300)
    assert evaluate(path, threshold=0.5).to_dict() == whole

    path.write_text("label,score\n" + "live,0.1\nattack,0.9\n" * 100 + "maybe,0.5\n", encoding)
    with pytest.raises(IrispadError, match="line 202: the label 'maybe'"):
        evaluate(path)
