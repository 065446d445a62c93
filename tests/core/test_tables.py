import gzip

import polars as pl
import pytest

from irispad.core.errors import InputError
from irispad.core.tables import LINE, numbers, open_headerless, open_table


def opened(tmp_path, content, name="t.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_table(path, lambda names: "score" in names, "a `score` column")


def scores(table, typed):
    return numbers(table, table.read(numeric=["score"] if typed else ()), "score").to_list()


CLEAN = "name,score\nJosé,0.5\nb,-1.25\n"


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        'A title\n\n Name ,SCORE\n"José","0,5"\n\n,\nb,-1.25,\n\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, typed):
    table = opened(tmp_path, content)
    assert scores(table, typed) == [0.5, -1.25]
    assert table.read()["name"].to_list() == ["José", "b"]


def test_plain_numbers_are_parsed_without_passing_through_text(tmp_path):
    for content in (CLEAN, "name;score\na;0,5\n"):
        assert opened(tmp_path, content).read(numeric=["score"])["score"].dtype == pl.Float64


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title\nname,score\na,1\nb,high\n", "line 4: score is 'high'"),
        ("name,score\na,0,5\n", "line 2 has 3 cells"),
        ('name,score\n"a,1\nb,2\n', "quotation mark"),
        ("name,score,score\na,1,2\n", "more than once"),
        ('x,score\n0.5,998\n0.5,"1,000"\n', "line 3: .* thousands"),
        ("a,b\n1,2\n", "no header row with a `score` column"),
        (" \n", "is empty"),
        (b"\x89PNG\0\0\x81", "is not text"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, content, message, typed):
    with pytest.raises(InputError, match=message):
        scores(opened(tmp_path, content), typed)


def test_a_row_too_long_is_refused_even_when_its_last_columns_are_not_read(tmp_path):
    with pytest.raises(InputError, match="line 3 has 4 cells"):
        opened(tmp_path, "score,a,b\n1,2,3\n1,5,2,3\n").read(["score"], ["score"])


def test_rows_keep_their_line_numbers_and_empty_ones_can_be_kept(tmp_path):
    table = opened(tmp_path, "title\nscore\n1\n\n2\n")
    assert table.read()[LINE].to_list() == [3, 5]
    assert table.read(keep_empty=True)[LINE].to_list() == [3, 4, 5]


def test_a_header_alone_gives_no_rows(tmp_path):
    assert scores(opened(tmp_path, "name,score\n"), typed=True) == []


@pytest.mark.parametrize(
    "content",
    [
        "1,0.5,a\n0,2,b\n",
        "\ufeff1;0,5;a\n0;2;b",
        "# note\n\n 1   0.5 a\n 0  2   b \n",
        "1\t0,5\ta\t\n0\t2\tb",
    ],
)
def test_a_table_without_a_header_keeps_its_first_row(tmp_path, content):
    (tmp_path / "t").write_text(content, encoding="utf-8")
    table = open_headerless(tmp_path / "t", ["label", "score", "type"])
    assert scores(table, typed=True) == [0.5, 2]
    assert table.read()["type"].to_list() == ["a", "b"]
    assert open_headerless(tmp_path / "t").read(["3"])["3"].to_list() == ["a", "b"]


def test_a_table_without_a_header_must_have_the_columns_named(tmp_path):
    (tmp_path / "t").write_text("1,0.5\n")
    with pytest.raises(InputError, match="line 1 has 2 cells, but should have: label, score, type"):
        open_headerless(tmp_path / "t", ["label", "score", "type"])


def test_gzip_is_read_within_the_limit_and_damage_is_named(tmp_path, monkeypatch):
    zipped = gzip.compress(("score\n" + "1\n" * 500).encode())
    assert len(scores(opened(tmp_path, zipped, "t.csv.gz"), typed=True)) == 500
    with pytest.raises(InputError, match="cut off"):
        opened(tmp_path, zipped[:-9], "t.csv.gz")
    monkeypatch.setattr("irispad.core.text_files.MAX_TABLE_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        opened(tmp_path, zipped, "t.csv.gz")
