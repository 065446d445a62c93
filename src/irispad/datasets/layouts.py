"""Public databases as data. They are known from other people's loaders and lists, not from their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from irispad.core.values import Kind

LIVE = ""
"""In place of a species."""


@dataclass(frozen=True)
class Lists:
    """Tables that give each file's split, and a class in which 1 is an attack."""

    splits: Mapping[str, str]
    """Each list's file name, and its split."""
    columns: tuple[str, str]
    """Of the file and of the class."""
    headed: bool = True


@dataclass(frozen=True)
class Layout:
    """Patterns are regular expressions, searched without regard to case in a path written with `/`."""

    name: str
    pattern: str
    """Matches each file. Its groups `class`, `subject`, `eye`, `split` and `sensor` say what it is."""
    classes: Mapping[str, str]
    """A pattern of the `class` group and its species; the first that matches counts."""
    kind: Kind = "image"
    signature: str = ""
    """Matches at least one file, where ordinary class folders could match `pattern`."""
    splits: Mapping[str, str] = field(default_factory=dict)
    lists: Lists | None = None
    notes: tuple[str, ...] = ()


_PRINTS = {"real": LIVE, "fake|prnt": "print"}
_SPLITS = {
    ".*unknown.*": "unknown_test",
    ".*supplement": "test_supplement",
    "train.*": "train",
    "test.*": "test",
}
_SPLIT_FOLDER = r"(?:/(?P<split>(?:train|test|unknown)[^/]*)/(?:[^/]+/)?|/)"

LAYOUTS = (
    Layout(
        "ATVS-FIr",
        r"/atvs[^/]*/(?P<class>real|fake)/(?P<subject>[^/]+)/(?:[^/]*_(?P<eye>[lr])_)?[^/]*$",
        _PRINTS,
    ),
    Layout(
        "ETPAD v2",
        r"/(?P<class>live|sas_?ii?)_(?P<subject>\d+)_\d\.txt(?:\.gz)?$",
        {"live": LIVE, "sas_?i": "print_sas1", "sas_?ii": "print_sas2"},
        kind="gaze",
        signature=r"_eye_movements/|/sas_?ii?_\d",
    ),
    Layout(
        "MobBIOfake",
        r"/mobbiofake_db_(?P<split>train|test)/(?P<class>real|fake)/(?:(?P<subject>[^/]+)/)?[^/]+$",
        _PRINTS,
        splits=_SPLITS,
    ),
    Layout(
        "LivDet-Iris 2013 Warsaw",
        r"/(?P<split>training|testing|testing\.supplement)/(?:(?P<subject>\d+)|[^/]*)_(?P<class>real|prnt)_"
        r"(?:(?P<eye>[lr])_)?[^/]*$",
        _PRINTS,
        signature="_prnt_",
        splits=_SPLITS,
        notes=("Digits that begin a file's name were taken to be its subject.",),
    ),
    Layout(
        "LivDet-Iris 2017 Warsaw",
        _SPLIT_FOLDER + r"(?P<subject>\d+)_(?P<class>real|prnt)_(?P<eye>[lr])_\d+\.\w+$",
        _PRINTS,
        splits=_SPLITS,
        lists=Lists(
            {"train.txt": "train", "test.txt": "test", "unknown_test.txt": "unknown_test"}, ("fname", "spoof")
        ),
    ),
    Layout(
        "LivDet-Iris 2017 Notre Dame",
        r"/(?P<subject>\d{5})d\d+\.\w+$",
        {"attack": "textured_lens"},
        lists=Lists(
            {f"livdet-{split}.txt": split for split in ("train", "test", "unknown_test")},
            ("name", "label"),
            headed=False,
        ),
        notes=("The digits before the `d` in a file's name were taken to be its subject.",),
    ),
    Layout(
        "LivDet-Iris 2017 Clarkson",
        _SPLIT_FOLDER
        + r"(?P<subject>\d{8})[_ ](?P<sensor>lg|ip)[_ ](?:i\d*[_ ])?(?P<class>live|print|p\d+)[_ ]"
        r"(?:(?P<eye>[lr])[_ ])?[^/]*$",
        {"live": LIVE, "print": "print", r"p\d+": "textured_lens"},
        splits=_SPLITS,
        lists=Lists(
            {"trainset.csv": "train", "testset.csv": "test", "unknowntestset.csv": "unknown_test"},
            ("filename", "attack"),
        ),
        notes=("Attacks named P and a number were taken to be textured lenses.",),
    ),
    Layout(
        "LivDet-Iris 2017 IIITD-WVU",
        # A printout keeps its original's name, `_Real_` included, so only folders give the class.
        r"/(?P<split>train|test)/(?P<class>live|contacts|printouts|contacts\+printouts|printouts\+contacts)/"
        r"(?:printer_\w+/)?(?:(?P<subject>[^/_]+)_day_(?:[^/]*_(?P<eye>[lr])_)?)?[^/]*$",
        {"live": LIVE, "contacts": "textured_lens", "printouts": "print", r".*\+.*": "printed_textured_lens"},
        signature=r"/(?:train|test)/(?:contacts\+printouts|printouts\+contacts|printouts/printer_\w+)/",
        splits=_SPLITS,
    ),
)
