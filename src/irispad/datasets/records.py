"""Files that are ISO/IEC 19794-6 records, and an entry for each image in them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from irispad.core.errors import InputError
from irispad.core.values import Entry
from irispad.image.iso_records import SIGNATURE


def is_record(path: Path) -> bool:
    """Told by content, since records have no agreed ending."""
    try:
        if not path.is_file():
            return False
        with path.open("rb", buffering=0) as stream:
            return stream.read(len(SIGNATURE)) == SIGNATURE
    except OSError:
        return False


def each_image(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The entries, with a record replaced by its images. A damaged one stays, to fail when it is loaded."""
    from irispad.image.reading import read_images

    for entry in entries:
        try:
            images = read_images(entry.path) if entry.part is None and is_record(entry.path) else []
        except InputError:
            images = []
        for part, image in enumerate(images):
            yield replace(
                entry, part=part, columns={**entry.columns, **({"eye": image.eye} if image.eye else {})}
            )
        if not images:
            yield entry
