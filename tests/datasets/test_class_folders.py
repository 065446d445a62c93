import pytest

from irispad.core.errors import InputError
from irispad.datasets.dataset import load_dataset
from irispad.datasets.folders import Folder


def read(make_files, *names):
    dataset = load_dataset(make_files(names))
    return {
        entry.path.name: (entry.label, entry.species, entry.subject, entry.split) for entry in dataset.entries
    }


def test_folders_give_class_species_subject_and_split(make_files):
    assert read(
        make_files,
        "Train/Live/07/a.png",
        "Train/fake/Prints/07/b.png",
        "test/gel eye/c.PNG",
        "test/real/d.bmp",
    ) == {
        "a.png": ("bona_fide", None, "07", "train"),
        "b.png": ("attack", "print", "07", "train"),
        "c.PNG": ("attack", "gel_eye", None, "test"),
        "d.bmp": ("bona_fide", None, None, "test"),
    }


def test_a_folder_with_no_classes_is_bona_fide_and_says_so(make_files):
    dataset = load_dataset(make_files(["s1/a.png", "s2/b.png"]))
    assert [(entry.label, entry.subject) for entry in dataset.entries] == [
        ("bona_fide", "s1"),
        ("bona_fide", "s2"),
    ]
    assert "no labels" in dataset.notes[0]


def test_notes_and_hidden_files_beside_images_are_passed_over(make_files):
    folder = make_files(["a.png", "._a.png", "Thumbs.db", "notes.txt", ".cache/b.png"])
    assert [entry.path.name for entry in Folder(folder)] == ["a.png"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["live/fake/a.png"], "both a bona fide folder and an attack folder"),
        (["live/a.png", "b.png"], "outside the class folders"),
        (["good/a.png", "bad/b.png"], "a class or a subject"),
        (["readme.md"], "holds no image"),
    ],
)
def test_an_ambiguous_folder_is_refused(make_files, names, cause):
    with pytest.raises(InputError, match=cause):
        read(make_files, *names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,label\na.png,live\ngone.png,attack\n", "line 3: there is no file .*gone.png"),
        ("path,label\na.png,live\na.png,\n", "line 3: 'a.png' has no label"),
        ("path,label\na.png,live\na.png,lvie\n", "line 3: the label 'lvie' is not known"),
        ("path,class\na.png,spoof\n", "seems to hold classes"),
    ],
)
def test_a_bad_manifest_row_is_named(make_files, text, cause):
    manifest = make_files(["a.png"]) / "list.csv"
    manifest.write_text(text)
    with pytest.raises(InputError, match=cause):
        load_dataset(manifest)
