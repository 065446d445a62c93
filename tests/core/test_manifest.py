import pytest

from irispad import IrispadError
from irispad.core.manifest import read_manifest

CLEAN = "path,label,species,subject,Note\na/1.png,bona_fide,,007,café\na/2.png,attack,print,008,x\n"


def entries(tmp_path, content):
    (tmp_path / "list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_manifest(tmp_path / "list.csv"))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", ",,\n"),
        "Captures, May\n\n" + CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("path,label", " Path ,LABEL"),
        CLEAN.replace("bona_fide", "Live").replace("attack", "SPOOF").replace("print", "Print"),
        CLEAN.replace("bona_fide,", "Bona Fide,none"),
        CLEAN.replace("attack,print", "print,"),
    ],
)
def test_a_manifest_as_people_save_it(tmp_path, saved):
    clean = entries(tmp_path, CLEAN)
    assert entries(tmp_path, saved) == clean
    assert [(entry.label, entry.species, entry.subject) for entry in clean] == [
        ("bona_fide", None, "007"),
        ("attack", "print", "008"),
    ]


def test_windows_separators(tmp_path):
    assert entries(tmp_path, "path\na\\1.png\n")[0].path == tmp_path / "a" / "1.png"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("path,label\na.png,live\nb.png,1\n", "line 3: the label '1'"),
        ("path,label,species\na.png,live,print\n", "line 2: .*is an attack"),
        ("path,label\n,live\n", "line 2: the path is empty"),
        ("path,label\na,b.png,live\n", "line 2 has 3 cells"),
        ("file,label\na.png,live\n", "`path` column"),
        ("path,label\n", "lists no file"),
    ],
)
def test_a_bad_manifest_is_explained(tmp_path, content, cause):
    with pytest.raises(IrispadError, match=f"list.csv: .*{cause}"):
        entries(tmp_path, content)
