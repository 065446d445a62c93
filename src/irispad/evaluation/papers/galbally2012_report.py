"""The findings of `reproduce galbally2012` as a report."""

from collections.abc import Sequence

from irispad.core.words import counted
from irispad.evaluation.papers.common_report import default_name, paper_report, spread_text
from irispad.evaluation.papers.galbally2012 import LARGEST_LISTED, Findings, SubsetResult
from irispad.evaluation.papers.published import GALBALLY_BEST, GALBALLY_TABLE_2
from irispad.evaluation.report.document import ABSENT, Report, Section, Table
from irispad.evaluation.result import hundredths

_HEADER = (
    "Features",
    "Rank",
    "Train",
    "Test, EER",
    "Test, train threshold",
    "Published train",
    "Published test",
)


def report(findings: Findings) -> Report:
    experiment = findings.experiment
    mark = " (simulated attacks)" * experiment.simulated
    own, disjoint = findings.paper_protocol["sffs"], findings.subject_disjoint["sffs"]
    summary = [
        f"Under the paper's protocol, SFFS selected {' + '.join(findings.selected)}. Its test ACE was "
        f"{hundredths(own['eer'])} % at the equal-error point, and {hundredths(own['ace'])} % at the "
        f"threshold from training, which is what a user would get{mark}. With "
        f"subjects kept apart, the latter was {spread_text(disjoint['ace'])} %: the mean, and deviation in "
        f"brackets, of {counted(findings.selections.total(), 'random split')}.",
        "The paper reports 0 % on ATVS-FIr, with IQF19 + IQF22.",
    ]
    small = [row for row in findings.table_2 if len(row.features) <= LARGEST_LISTED]
    large = [row for row in findings.table_2 if len(row.features) > LARGEST_LISTED]
    note = (
        "Rank is by training ACE among the subsets of that size which SFFS tried. The training threshold is "
        "the training set's equal-error point. The paper's figures are at the equal-error point."
    )
    subsets = [
        Table(f"ACE in %{mark}", _HEADER, [*map(_row, small), _with_any(large)], note),
        Table(f"Larger subsets: ACE in %{mark}", _HEADER, [*map(_row, large)], brief=False),
    ]
    sections = [
        Section("Table 2: feature subsets, under the paper's split", subsets),
        Section(
            "The paper's split beside subject-disjoint ones", [_protocols(findings, mark)], experiment.notes()
        ),
    ]
    title = "Galbally et al. 2012: liveness from image quality"
    return paper_report(title, "ATVS-FIr", experiment, summary, sections, findings.first_split)


def _measured(row: SubsetResult) -> tuple[float, ...]:
    return row.train_ace, row.test_ace_at_eer, row.test_ace_at_training_threshold


def _published(row: SubsetResult) -> list[str]:
    return [
        ABSENT if ace is None else hundredths(ace)
        for ace in (row.published_train_ace, row.published_test_ace)
    ]


def _row(row: SubsetResult) -> list[str]:
    return [
        " + ".join(row.features),
        str(row.rank or ABSENT),
        *map(hundredths, _measured(row)),
        *_published(row),
    ]


def _with_any(large: Sequence[SubsetResult]) -> list[str]:
    listed = [row for row in large if row.published_test_ace is not None]
    columns = zip(*map(_measured, listed), strict=True)
    ranges = [f"{hundredths(min(aces))} to {hundredths(max(aces))}" for aces in columns]
    return ["IQF13 + IQF19 + IQF22 + any", ABSENT, *ranges, *_published(listed[0])]


def _protocols(findings: Findings, mark: str) -> Table:
    experiment, split = findings.experiment, findings.split
    names = {"sffs": "SFFS on the training side", "published_subset": "IQF19 + IQF22"}
    if experiment.default:
        names["default"] = default_name(experiment)
    keys = ("eer", "ace", "apcer", "bpcer")
    rows = [
        ["IQF19 + IQF22", "published, ATVS-FIr", f"{GALBALLY_TABLE_2[GALBALLY_BEST][1]:.2f}", *[ABSENT] * 3]
    ]
    for key, name in names.items():
        rows.append([name, "the paper's", *(hundredths(findings.paper_protocol[key][rate]) for rate in keys)])
        rows.append(
            [name, "subject-disjoint", *(spread_text(findings.subject_disjoint[key][rate]) for rate in keys)]
        )
    (training, users), (commonest, times) = findings.users, findings.selections.most_common(1)[0]
    shared = counted(findings.shared_subjects, "subject")
    note = (
        f"The paper's split trains on the first {training} of {users} users ({split.training.sum():,} "
        f"images) and tests on {split.test.sum():,} images; an eye is a user where files name their eye. "
        + (f"It has {shared} on both sides, so it is not a test result. " if findings.shared_subjects else "")
        + f"Subject-disjoint: mean (deviation) of {counted(findings.selections.total(), 'random split')}, "
        f"each training on a quarter of the subjects; the commonest selection, in {times}, was "
        f"{' + '.join(commonest)}. ACE, APCER and BPCER are at the training threshold."
    )
    return Table(
        f"Test rates in %{mark}", ["Classifier", "Split", "EER", "ACE", "APCER", "BPCER"], rows, note, words=2
    )
