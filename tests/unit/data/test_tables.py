import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynn import PynnError
from pynn.data import delimited
from pynn.data.questions import Question
from tests.unit.data.making import (
    FLOWERS,
    HEADER,
    IMAGES,
    KIND,
    KINDS,
    LABELS,
    PIXELS,
    ROWS,
    SIZES,
    load,
    names_of,
    read,
    text,
    zipped,
)

FIRST, LAST = np.column_stack([LABELS, ROWS]).tolist(), np.column_stack([ROWS, LABELS]).tolist()
DIGITS = {
    "label first": text(FIRST),
    "label last": text(LAST, end="\r\n"),
    "bare CR": text([["label", *PIXELS], *FIRST], end="\r"),
    "1x1": text([["label", *(f"{r}x{c}" for r in range(1, 29) for c in range(1, 29))], *FIRST]),
    "odd label name": text([[*PIXELS, "which"], *LAST]),
    "numbered header": text([range(785), *FIRST]),
    "index column": text([["", "label", *range(784)], *([i * 9, *r] for i, r in enumerate(FIRST))]),
    "shuffled index, no header": text([i * 9 % 71, *row] for i, row in enumerate(FIRST)),
    "saved thrice by pandas": text(
        [["", "Unnamed: 0.1", "Unnamed: 0", "label", *PIXELS]]
        + [[i, i, i * 9, *row] for i, row in enumerate(FIRST)]
    ),
    "sorted names": text(
        np.array([["label", *PIXELS], *FIRST])[:, np.argsort(["label", *PIXELS])].tolist()
    ),
    "spaces": text(FIRST, "  "),
    "trailing comma": text(FIRST, end=",\n"),
    "savetxt": text([f"{v:.6e}" for v in row] for row in FIRST),
    "0..1": text([row[0], *(round(v / 255, 7) for v in row[1:])] for row in FIRST),
    "-1..1": text([row[0], *(round(v / 127.5 - 1, 7) for v in row[1:])] for row in FIRST),
    "gzip": gzip.compress(text(FIRST)),
    "zip": zipped({"a/digits.csv": text(FIRST), "README.txt": b"Hi", "__MACOSX/._a": b"\0"}),
}


@pytest.mark.parametrize("form", DIGITS)
def test_digits_come_out_the_same_in_every_form(form):
    data = read(DIGITS[form])
    assert data.values.dtype == np.uint8
    assert np.array_equal(data.values, IMAGES)
    assert np.array_equal(data.labels, LABELS)
    assert (data.x.dtype, data.x.max(), data.standardise, data.test) == (np.float32, 1, False, None)


def test_pieces_join_up_and_keep_count_of_lines(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 9000)
    assert np.array_equal(read(text(FIRST)).values, IMAGES)
    with pytest.raises(PynnError, match="line 72 has 700 cells, but the rest have 785"):
        read(text([*FIRST, [], FIRST[0][:700]]))


@pytest.mark.parametrize("header", [[], [PIXELS]])
def test_pixels_alone_have_no_labels(header):
    data = read(text([*header, *ROWS.tolist()]))
    assert data.labels is None
    assert np.array_equal(data.values, IMAGES)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_digits_keep_their_own_numbers(count):
    assert np.array_equal(read(text(FIRST[:count])).labels, LABELS[:count])


@pytest.mark.parametrize("digits", [(1, 2, 7), (3, 5), (1, 2), (1, 2, 3)])
@pytest.mark.parametrize("step", [1, 3])
def test_pictures_of_some_digits_keep_their_own_numbers(digits, step):
    labels, rows = np.resize(digits, 70), IMAGES[:, ::step, ::step].reshape(70, -1)
    assert np.array_equal(read(text(np.column_stack([rows, labels]))).labels, labels)


def test_a_tables_labels_keep_their_numbers_across_gaps():
    labels = np.array([1, 2, 7])[KIND]
    assert np.array_equal(read(text(np.column_stack([SIZES, labels]))).labels, labels)


def test_labels_beside_noisy_corners_are_found():
    noise = np.random.default_rng(0).integers(0, 256, (70, 100))
    for table in (np.column_stack([LABELS, noise]), np.column_stack([noise, LABELS])):
        data = read(text(table))
        assert data.shape == (10, 10)
        assert np.array_equal(data.labels, LABELS)


def test_labels_that_start_at_one_are_counted_from_zero():
    data = read(text(np.column_stack([LABELS + 1, ROWS])))
    assert np.array_equal(data.labels, LABELS)
    assert data.classes == tuple(map(str, range(1, 11)))


def test_labels_may_turn_to_letters_late_in_the_file():
    labels = [*LABELS[:60], *"AaBbCcDdEe"]
    data = read(text([label, *row] for label, row in zip(labels, ROWS, strict=True)))
    assert names_of(data) == list(map(str, labels))


CLEAN = text([HEADER, *FLOWERS])
LINES = CLEAN.splitlines(keepends=True)
FLOWER_FORMS = {
    "clean": CLEAN,
    "no header": text(FLOWERS),
    "label first": text([row[-1], *row[:-1]] for row in FLOWERS),
    "tabs": text([HEADER, *FLOWERS], "\t"),
    "pipes": text([HEADER, *FLOWERS], " | "),
    "decimal commas": text([HEADER, *FLOWERS], ";").replace(b".", b","),
    "quoted": text([f'"{cell}"'.replace(".", ",") for cell in row] for row in [HEADER, *FLOWERS]),
    "spaced": text([HEADER, *FLOWERS], " , "),
    "byte-order mark": b"\xef\xbb\xbf" + CLEAN,
    "title": b"My flowers,,,,\nMeasured in May, 2024\n,,,,\n" + CLEAN,
    "title, no header": b"My flowers\n\n" + text(FLOWERS),
    "sep": b"sep=;\n" + text([HEADER, *FLOWERS], ";"),
    "comments": b"# one\n# two\n" + b"".join([*LINES[:9], b"# three\n", *LINES[9:]]),
    "empty rows": b"".join([*LINES[:9], b"\n,,,,\n \n", *LINES[9:], b"\n\n"]),
    "header twice": b"".join([*LINES[:9], LINES[0], *LINES[9:]]),
    "empty columns": text(["", *row, "", ""] for row in [HEADER, *FLOWERS]),
    "ids": text([["Id", *HEADER], *([i + 1, *row] for i, row in enumerate(FLOWERS))]),
    "R": text([HEADER, *([f'"{i}"', *row] for i, row in enumerate(FLOWERS, 1))]),
    "repeating index": text(
        [["", *HEADER[:4], "class"], *([i % 25, *row] for i, row in enumerate(FLOWERS))]
    ),
    "bare ids": text([i, *row] for i, row in enumerate(FLOWERS)),
    "shuffled index": text([i * 7 % 60, *row] for i, row in enumerate(FLOWERS)),
    "names": text([["plant", *HEADER], *([f"p{i}", *row] for i, row in enumerate(FLOWERS))]),
    "remarks": text(
        [[*HEADER, "note"], [*FLOWERS[0], '"a,\n\nb"'], *([*r, ""] for r in FLOWERS[1:])]
    ),
    "numbers as names": text([[400, 410, 420, 430, "class"], *FLOWERS]),
    "totals": CLEAN + b"Total,300,300,300,\n",
    "no last newline": CLEAN.rstrip(),
}


@pytest.mark.parametrize("form", FLOWER_FORMS)
def test_a_table_of_measurements_as_people_save_it(form):
    data = read(FLOWER_FORMS[form])
    assert np.array_equal(data.x, SIZES.astype(np.float32))
    assert (data.classes, data.labels.tolist(), data.standardise) == (KINDS, KIND.tolist(), True)


@given(
    st.lists(st.floats(-1e9, 1e9, width=32), min_size=12, max_size=12),
    st.lists(st.text("ab ,;\"'=é<", min_size=1), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
)
def test_any_numbers_and_names_survive(numbers, names, delimiter):
    values, names = np.reshape(numbers, (4, 3)), [f"x{name}x" for name in names] * 2
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    rows = [[*row, name] for row, name in zip(values.tolist(), quoted, strict=True)]
    data = read(text([["a", "b", "c", "class"], *rows], delimiter))
    assert np.array_equal(data.x, values)
    assert names_of(data) == names


def test_the_only_column_of_few_whole_numbers_is_the_label():
    assert np.array_equal(read(text(np.column_stack([KIND + 1, SIZES]))).labels, KIND)
    assert read(text(SIZES)).labels is None


def test_named_or_unbounded_columns_are_not_a_picture():
    wide = np.column_stack([np.random.default_rng(0).normal(0, 9, (60, 64)), KIND])
    assert read(text(wide)).shape == (64,)
    assert read(text(wide), shape="4x16").shape == (4, 16)


def test_a_test_table_is_matched_by_column_names_and_may_lack_labels():
    test = text([HEADER[3::-1], *SIZES[:5, ::-1]])
    data = read({"test.csv": test, "train.csv": CLEAN})
    assert (len(data), data.test.labels) == (60, None)
    assert np.array_equal(data.test.x, data.x[:5])


def test_an_index_beside_pixels_is_never_taken_for_labels():
    assert read(text(np.column_stack([range(20), ROWS[:20]]))).labels is None
    with pytest.raises(Question, match="holds the labels"):
        read(text(np.column_stack([np.arange(70) * 9 % 71, ROWS])))


def test_labels_may_be_a_pandas_series():
    data = read({"X.csv": text(ROWS), "y.csv": text([["", 0], *enumerate(LABELS)])})
    assert np.array_equal(data.labels, LABELS)


def test_labels_may_have_a_table_of_their_own():
    data = read({"X.csv": text(ROWS), "y.csv": text([["label"], *LABELS[:, None]])})
    assert np.array_equal(data.values, IMAGES)
    assert np.array_equal(data.labels, LABELS)


BOTH_ENDS = text(np.column_stack([KIND, SIZES, np.arange(60) % 2]))
WITH_COLOUR = text([["colour", *HEADER[:4], "class"], *([row[4][0], *row] for row in FLOWERS)])
OBLONG = text([["label", *PIXELS[:560]], *(row[:561] for row in FIRST)])
IDS = np.arange(60) % 58 * 7919 % 1009 + 842_000
WITH_IDS = text([i, row[4], *row[:4]] for i, row in zip(IDS, FLOWERS, strict=True))
CODES = np.column_stack([SIZES, np.array([7, 0.5, 3])[KIND]])
WITH_COPY = text([[*HEADER[:4], "plot", "class"], *np.column_stack([CODES, KIND])])
ZERO_FIRST = text([[0], *KIND[:, None]])
QUESTIONS = [
    (WITH_IDS, "ids", "ignore", lambda data: np.allclose(data.x, SIZES)),
    (WITH_IDS, "ids", "keep", lambda data: np.array_equal(data.x[:, 0], IDS)),
    (WITH_COPY, "copies", "ignore", lambda data: np.allclose(data.x, SIZES)),
    (WITH_COPY, "copies", "keep", lambda data: np.allclose(data.x, CODES)),
    ({"X": text(CODES), "y": text(KIND[:, None])}, "copies", "ignore", lambda d: d.shape == (4,)),
    ({"X": text(SIZES), "y": ZERO_FIRST}, "header", "yes", lambda d: (d.labels == KIND).all()),
    (BOTH_ENDS, "label", "last", lambda data: data.classes == ("0", "1") and data.shape == (5,)),
    (WITH_COLOUR, "text", "ignore", lambda data: data.shape == (4,)),
    (CLEAN.replace(b"setosa", b"Setosa", 3), "spelling", "merge", lambda d: len(d.classes) == 3),
    (text([range(5), *np.column_stack([SIZES, KIND])]), "header", "yes", lambda d: len(d) == 60),
    (b"a;b;class\n1,500;7;x\n900;8;y\n", "decimal", "point", lambda data: data.x[0, 0] == 1500),
    (OBLONG, "shape", "20x28", lambda data: np.array_equal(data.values, IMAGES[:, :20])),
    ({"a.csv": CLEAN, "b.csv": text(FLOWERS[:9])}, "test", "b.csv", lambda d: len(d.test) == 9),
]


@pytest.mark.parametrize(("files", "key", "answer", "right"), QUESTIONS, ids=lambda v: str(v)[:9])
def test_what_cannot_be_decided_is_asked(files, key, answer, right):
    with pytest.raises(Question, match=f"{key}='{answer}'") as question:
        read(files)
    assert answer in dict(question.value.asked.options)
    assert right(read(files, **{key: answer}))


@pytest.mark.parametrize("answer", ["KIND", "5", "last"])
def test_a_label_column_goes_by_name_number_or_end(answer):
    assert load(CLEAN, label=answer).decisions.made["label"].chosen == "kind"


def test_any_first_column_can_be_declared_ids():
    assert np.allclose(read(CLEAN, ids="ignore").x, SIZES[:, 1:])


def test_a_test_table_with_ids_may_lack_labels():
    test = text([i, *row[:4]] for i, row in zip(IDS[:5], FLOWERS, strict=False))
    assert np.allclose(read({"train": WITH_IDS, "test": test}, ids="ignore").test.x, SIZES[:5])


@pytest.mark.parametrize(("rows", "top"), [(4, 2), (12, 100), (60, 10), (60, 5000)])
def test_tables_of_whole_numbers_raise_no_questions(rows, top):
    values = np.random.default_rng(0).integers(0, top, (rows, 3))
    data = read(text([*row, "ab"[i % 2]] for i, row in enumerate(values)))
    assert np.array_equal(data.x, values)


@pytest.mark.parametrize("ending", [b"virgin\n", b'"virgin"', b"rose"])
def test_a_rare_last_label_is_a_class_unless_it_may_be_cut(ending):
    assert len(read(CLEAN + b"1,2,3,4," + ending).classes) == 4


@pytest.mark.parametrize(("title", "labels"), [(0, KIND), (0, KINDS * 20), ("kind", KINDS * 20)])
def test_a_table_of_labels_has_a_header_if_the_samples_do(title, labels):
    files = {"X.csv": text([HEADER[:4], *SIZES]), "y.csv": text([v] for v in [title, *labels])}
    assert names_of(read(files)) == list(map(str, labels))
    with pytest.raises(PynnError, match=r"60 samples, but y\.csv has 61 labels"):
        read(files, header="no")


def changed(row, column, cell, rows=FLOWERS):
    copy = [list(cells) for cells in rows]
    copy[row][column] = cell
    return text([HEADER, *copy] if rows is FLOWERS else copy)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(0, 1, "NaN"), r"line 2, column “sepal width”: the value is missing \(“NaN”\)"),
        (changed(55, 1, ""), "line 57, column “sepal width”: the value is missing"),
        (changed(0, 0, "#DIV/0!", LAST), "line 1, column 1: “#DIV/0!” is not a number"),
        (changed(55, 4, '"open'), "line 57 opens a quotation"),
        (changed(7, 0, "inf"), "line 9, .*“inf” is not a number"),
        (changed(7, 0, "4..2"), "line 9, .*“4..2” is not a number"),
        (changed(7, 4, ""), "line 9, column “kind”: the value is missing"),
        (changed(60, 0, "seven", FIRST), "line 61, column 1: “seven” is not a number"),
        (changed(3, 400, "nan", FIRST), "line 4, column 401: the value is missing"),
        (text([FLOWERS[0][:3], *FLOWERS]), "line 1 has 3 cells, but the rest have 5"),
        (text([*FLOWERS, [*FLOWERS[0], 1]]), "line 61 has 6 cells, but the rest have 5"),
        (text(FIRST)[:-99], "line 70 has"),
        (CLEAN[:-4], "looks cut short: its last label, “virgin”, is only the start of “virginica”"),
        (text([*r[:4], 2020 + k] for r, k in zip(FLOWERS, KIND, strict=True))[:-2], "cut short"),
        (text([HEADER]), "no rows of data"),
        (text([["a", "target"], *SIZES[:, :2]]), "look like measurements"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (CLEAN.replace(b"setosa", b"s\xe9tosa"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_file_and_place(content, message):
    with pytest.raises(PynnError, match=rf"data\.csv.*{message}"):
        read(content)
