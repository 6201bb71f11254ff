"""Tables as people save them."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from singleout.batch import read_cases
from singleout.files.tables import csv_line, number, read_rows, unescaped

CLEAN = 'image,phrase,x,y\né.png,"big, red",1.5,2\n'


def cases_of(tmp_path, content, name="cases.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_cases(tmp_path / name))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        "image\tphrase\tx\ty\r\né.png\tbig, red\t1.5\t2\r\n".encode("utf-16"),
        "sep=;\nImage;Phrase;X;Y\né.png;big, red;1,5;2\n;;;\n",
        'March\n\n File Name , PHRASE, Target X, Target Y,,\né.png , "big, red", 1.5, 2,,',
        '"","image","phrase","x","y","expect"\n"1","é.png","big, red",1.5,2,NA\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (case,) = cases_of(tmp_path, saved)
    assert (case.image, case.phrase, case.target) == ("é.png", "big, red", (1.5, 2))
    assert (case.path, case.expect, case.problem) == (tmp_path / "é.png", "unique", None)


@pytest.mark.parametrize(
    ("fields", "target"),
    [
        ('"target": 2', 2),
        ('"target": 0.0', 0),
        ('"target": [3, 4]', (3, 4)),
        ('"box": ["1", "2", "3", "4"]', (1, 2, 3, 4)),
        ('"x0": 1, "y0": 2, "x1": 3, "y1": 4', (1, 2, 3, 4)),
        ('"x": 1, "y": 2, "width": 3, "height": 4', (1, 2, 4, 6)),
        ('"x": null, "y": NaN', None),
    ],
)
def test_a_target_is_a_number_a_point_or_a_box(tmp_path, fields, target):
    (case,) = cases_of(tmp_path, f'{{"image": "a.png", "phrase": "red", {fields}}}', "c.jsonl")
    assert (case.target, case.problem) == (target, None)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("a.png,,1,2", "the phrase is missing"),
        ("a.png,red,1", "has no y"),
        ("a.png,red,one,2", "'one' is not a number"),
        ("a.png,red,1,2,maybe", "expect must be"),
        ("a.png,red,,,,1 2 3 4", "bbox may hold corners or a size"),
        ("a.png,big, red,1,2,unique,1", "more cells than columns"),
    ],
)
def test_a_bad_row_names_its_line_and_spares_the_next(tmp_path, row, problem):
    bad, good = cases_of(tmp_path, f"image,phrase,x,y,expect,bbox\n{row}\nb.png,red\n")
    assert bad.problem.startswith("line 2: ")
    assert (problem in bad.problem, good.problem) == (True, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("picture,words\na,b", "must name image and phrase, but it has picture, words"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04", "workbook"),
        ('image,phrase\na.png,"red\nb.png,blue\n', "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_rightly_is_refused(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        cases_of(tmp_path, content)


def test_a_broken_json_line_spares_the_next(tmp_path):
    (path := tmp_path / "t.jsonl").write_text('{"a": \n\n{"A": 1}\n')
    broken, whole = read_rows(path, required=["a"])
    assert (broken.problem[:8], whole.line, whole.cells) == ("not JSON", 3, {"a": "1"})


def test_a_number_that_could_be_read_two_ways_is_refused():
    with pytest.raises(ValueError, match=r"1234 or 1\.234"):
        number("1,234")


@settings(derandomize=True)
@given(st.lists(st.text("=+-@'\", \t\r\na1"), min_size=2))
def test_written_text_never_starts_a_formula_and_reads_back(texts):
    (cells,) = csv.reader([csv_line(texts)])
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert list(map(unescaped, cells)) == texts
