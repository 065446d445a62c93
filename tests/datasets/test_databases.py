import pytest

from irispad.core.errors import InputError
from irispad.datasets.contents import contents
from irispad.datasets.dataset import load_dataset

# For each database: its files with species, subject and split, and its lists.
DATABASES = {
    "ATVS-FIr": (
        {
            "ATVS-FIr_DB/REAL/u0001/u0001s0001_ir_l_0001.bmp": (None, "u0001", None),
            "ATVS-FIr_DB/FAKE/u0002/u0002s0001_ir_r_0001.bmp": ("print", "u0002", None),
        },
        {},
    ),
    "ETPAD v2": (
        {
            "LIVE_EYE_MOVEMENTS/LIVE_001_1.txt": (None, "001", None),
            "SAS_I_EYE_MOVEMENTS/SAS_I_001_2.txt": ("print_sas1", "001", None),
            "SASII_EYE_MOVEMENTS/SAS_II_002_1.txt": ("print_sas2", "002", None),
        },
        {"IRIS_IMAGES/001_1.bmp": ""},
    ),
    "MobBIOfake": (
        {
            "Mobbiofake_DB_train/REAL/001/a.jpg": (None, "001", "train"),
            "Mobbiofake_DB_train/FAKE/001/a.jpg": ("print", "001", "train"),
            "Mobbiofake_DB_test/real/b.jpg": (None, None, "test"),
            "Mobbiofake_DB_test/fake/b.jpg": ("print", None, "test"),
        },
        {},
    ),
    "LivDet-Iris 2013 Warsaw": (
        {
            "PNG/Training/0001_REAL_L_1.png": (None, "0001", "train"),
            "PNG/Testing/0002_PRNT_R_1.png": ("print", "0002", "test"),
            "PNG/Testing.Supplement/0003_PRNT_L_2.png": ("print", "0003", "test_supplement"),
        },
        {},
    ),
    "LivDet-Iris 2017 Warsaw": (
        {
            "images/0039_REAL_L_1.png": (None, "0039", "train"),
            "images/0040_PRNT_R_1.png": ("print", "0040", "unknown_test"),
        },
        {
            "train.txt": "fname,spoof,eye,sequenceid\n0039_REAL_L_1.png,0,L,0039_REAL_L_1\n",
            "unknown_test.txt": "fname,spoof,eye,sequenceid\n0040_PRNT_R_1.png,1,R,0040_PRNT_R_1\n",
        },
    ),
    "LivDet-Iris 2017 Notre Dame": (
        {
            "images/04261d2312.tiff": (None, "04261", "train"),
            "images/05555d17.tiff": ("textured_lens", "05555", "test"),
        },
        {"livdet-train.txt": "04261d2312.tiff 0\n", "livdet-test.txt": "05555d17.tiff 1\n"},
    ),
    "LivDet-Iris 2017 Clarkson": (
        {
            "12345678_LG_I1_Live_L_D1_1.JPG": (None, "12345678", "train"),
            "12345678_LG_I_live_R_U 1_2.JPG": (None, "12345678", "train"),
            "23456789_IP_Print_L_1.JPG": ("print", "23456789", "unknown_test"),
            "34567890_LG_I2_P12_R_U1_3.JPG": ("textured_lens", "34567890", "unknown_test"),
        },
        {
            "trainset.csv": "filename,attack\n12345678_LG_I1_Live_L_D1_1.JPG,0\n"
            "12345678_LG_I_live_R_U_1_2.JP,0\n",
            "unknowntestset.csv": "filename,attack\n23456789_IP_Print_L_1.JPG,1\n"
            "34567890_LG_I2_P12_R_U1_3.JP,1\n",
        },
    ),
    "LivDet-Iris 2017 IIITD-WVU": (
        {
            "Train/Live/1000_live.bmp": (None, None, "train"),
            "Train/Contacts/1000.bmp": ("textured_lens", None, "train"),
            "Train/Contacts+Printouts/7.bmp": ("printed_textured_lens", None, "train"),
            "Test/Live/AN10_Day_1_Indoor_Real_R_1.bmp": (None, "AN10", "test"),
            "Test/Printouts/Printer_BW/AN10_Day_1_Indoor_Real_R_1.bmp": ("print", "AN10", "test"),
            "Test/Printouts+Contacts/Printer_CLR/AN11_Day_2_Outdoor_L_1.bmp": (
                "printed_textured_lens",
                "AN11",
                "test",
            ),
        },
        {},
    ),
}


@pytest.fixture
def database(make_files):
    def laid_out(name, more=()):
        files, lists = DATABASES[name]
        folder = make_files([*files, *lists, *more])
        for path, text in lists.items():
            (folder / path).write_text(text)
        return folder

    return laid_out


@pytest.mark.parametrize("name", DATABASES)
def test_a_database_is_read_as_shipped(database, name):
    folder = database(name, ["Thumbs.db"])
    dataset = load_dataset(folder)
    assert dataset.layout == name
    found = {
        it.path.relative_to(folder).as_posix(): (it.species, it.subject, it.split) for it in dataset.entries
    }
    assert found == DATABASES[name][0]
    assert all(entry.label == ("attack" if entry.species else "bona_fide") for entry in dataset.entries)


def test_a_part_of_a_database_keeps_its_class_and_eye(database):
    (entry,) = load_dataset(database("ATVS-FIr") / "ATVS-FIr_DB" / "FAKE").entries
    assert (entry.label, entry.species, entry.columns["eye"]) == ("attack", "print", "right")


def test_a_database_without_its_lists_takes_splits_from_folders(make_files):
    folder = make_files(["train/0001_REAL_L_1.png", "test-unknown/fakes/0002_PRNT_L_1.png"])
    assert {(it.label, it.split) for it in load_dataset(folder).entries} == {
        ("bona_fide", "train"),
        ("attack", "unknown_test"),
    }


def test_ordinary_class_folders_are_no_database(make_files):
    dataset = load_dataset(make_files(["train/live/1.png", "test/live/2.png", "test/printouts/3.png"]))
    assert dataset.layout == "class folders"


def test_notre_dame_without_its_lists_is_not_taken_for_bona_fide(make_files):
    with pytest.raises(InputError, match=r"livdet-train\.txt"):
        load_dataset(make_files(["04261d2312.tiff", "05555d17.tiff"]))


def test_files_that_fit_no_pattern_are_left_out_with_a_note(database):
    dataset = load_dataset(database("MobBIOfake", ["poster.png"]))
    assert len(dataset.entries) == 4
    assert "1 file, such as poster.png" in dataset.notes[-1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0041_REAL_L_1.png,0", r"train\.txt: line 2: no file is named '0041_REAL_L_1\.png'"),
        ("0039_REAL_L_1.png,2", r"train\.txt: line 2: expected a file and 0 or 1"),
        ("0039_REAL_L_1.png,1", "disagree on its class"),
    ],
)
def test_a_list_that_does_not_fit_the_files_is_refused(database, row, cause):
    folder = database("LivDet-Iris 2017 Warsaw")
    (folder / "train.txt").write_text(f"fname,spoof\n{row}\n")
    with pytest.raises(InputError, match=cause):
        load_dataset(folder)


def test_a_dnetpad_list_is_read_by_its_words_not_their_order(make_files):
    listing = make_files(["eyes/a.png", "eyes/b.png"]) / "split.csv"
    listing.write_text("train,Spoof,/eyes/a.png\ntest,Live,eyes\\b.png\n")
    dataset = load_dataset(listing)
    assert dataset.layout == "D-NetPAD list"
    assert [(it.path.name, it.label, it.split) for it in dataset.entries] == [
        ("a.png", "attack", "train"),
        ("b.png", "bona_fide", "test"),
    ]
    listing.write_text("train,Spoof,eyes/a.png\ntest,Alive?,eyes/b.png\n")
    with pytest.raises(InputError, match="line 2: the label"):
        load_dataset(listing)


def test_contents_show_classes_subjects_and_splits(make_files):
    facts = dict(
        contents(load_dataset(make_files(["train/live/1/a.png", "train/print/2/b.png", "test/live/1/c.png"])))
    )
    assert facts["Found"] == "2 bona fide, 1 print; 2 subjects"
    assert facts["Split test"] == "1 bona fide; 1 subject"
    assert facts["Overlap"] == "1 subject in more than one split"
