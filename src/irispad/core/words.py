"""The words that people use for classes, species and splits."""

import re

from irispad.core.values import Label

_BONA_FIDE = {"bona_fide", "bonafide", "live", "real", "genuine", "alive", "authentic"}
_ATTACK = {"attack", "attacks", "fake", "fakes", "spoof", "spoofs", "spoofed", "presentation_attack"}
_SPECIES = {
    "print": {
        "print",
        "prints",
        "printed",
        "printout",
        "printouts",
        "paper",
        "cutout_print",
        "cut_out_print",
    },
    "textured_lens": {"textured_lens", "textured_lenses", "textured", "patterned_lens", "cosmetic_lens"},
    "display": {"display", "displays", "screen", "screens", "replay"},
    "artificial_eye": {"artificial_eye", "artificial_eyes", "prosthetic", "replica"},
    "print_sas1": {"print_sas1"},
    "print_sas2": {"print_sas2"},
}
_SPLITS = {
    "train": {"train", "training"},
    "dev": {"dev", "val", "valid", "validation"},
    "test": {"test", "testing", "eval"},
}


def plain_word(text: str) -> str:
    """`text` without its letter case and spacing: ` Bona-Fide ` gives `bona_fide`."""
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def known_species(text: str) -> str | None:
    """Our name for a species that `text` names, if it names one."""
    word = plain_word(text)
    return next((name for name, words in _SPECIES.items() if word in words), None)


def known_split(text: str) -> str | None:
    """`train`, `dev` or `test`, if `text` names one of them."""
    word = plain_word(text)
    return next((name for name, words in _SPLITS.items() if word in words), None)


def known_label(text: str) -> Label | None:
    """The class that `text` names. Digits name none: databases disagree on what 1 means."""
    word = plain_word(text)
    if word in _BONA_FIDE:
        return "bona_fide"
    return "attack" if word in _ATTACK or known_species(word) else None


def counted(number: int, noun: str) -> str:
    """`1 file`, `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(rate: float) -> str:
    """A fraction as people read it: `1.25 %`."""
    return f"{100 * rate:.3g} %"
