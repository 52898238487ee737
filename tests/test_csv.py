"""The CSV reader, on synthetic files written as people and programs save them."""

import csv
import io
import pickle
import random
import sys
from decimal import Decimal

import pytest

import pylinreg as plr
from pylinreg.support.errors import CsvError
from pylinreg.tables import reader
from pylinreg.tables.cells import Mixed
from pylinreg.tables.reader import match_name, read_chunks, read_csv

XY = {"x": [1.5, 2.0], "y": [3, 4]}
HEADLESS = {"x1": [1.5, 2.0], "x2": [3, 4]}
WIDE = {"g": ["a", "b"], "x": [1, 2], "y": [3, 4]}
WIDE_TEXT = "g,x,y\na,1,3\nb,2,4\n"


def read(text, /, **options):
    return read_csv(io.BytesIO(text.encode()), **options)


def numbers(values):
    """Use a column as numbers."""
    if isinstance(values, Mixed):
        raise CsvError(values.problem)
    return values


def column(cells, **options):
    text = "i;v\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    return read_csv(io.StringIO(text), **options)["v"]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(reader, "CHUNK_CELLS", 6)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,3\n2,4",
        "\ufeffx,y\r\n1.5,3\r\n2,4\r\n",
        "x,y\r1.5,3\r2,4\r",
        "x,y\r\r\n1.5,3\r\r\n2,4\r\r\n",
        "x;y\n1,5;3\n2;4\n",
        "x\ty\n1,5\t3\n2\t4\n",
        'x,y\n"1,5",3\n2,4\n',
        ' "x" , "y" \n "1.5" , 3\n 2 , "4" ',
        "\n\nx,y\n\n1.5,3\n  \n,\n2,4\n,\n,,,\n",
        "x,y,\n1.5,3,\n2,4,\n",
        "x,y\n1.5,3,\n2,4,\n",
        "x,y,,\n1.5,3\n2,4\n",
        ",x,,y\n,1.5,,3\n,2,,4\n",
        "sep=|\nx|y\n1.5|3\n2|4\n",
        "Rents\nx,y\n1.5,3\n2,4\n",
        "2024\nx,y\n1.5,3\n2,4\n",
        '"Best" rents\nx,y\n1.5,3\n2,4\n',
        "Rents, by town, 2024\nx;y\n1,5;3\n2;4\n",
        "Rents;\n;\nx;y\n1,5;3\n2;4\n",
        "Source,Census\nRows,2\n\nx,y\n1.5,3\n2,4\n",
        "# made up, all of it\nx,y\n1.5,3\n2,4\n",
        ",,\n,Rents,\n,x,y\n,1.5,3\n,2,4\n",
    ],
)
def test_forms_of_one_table(text):
    assert read(text) == read_csv(io.StringIO(text)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,3\n2,4\n", HEADLESS),
        ("1,5;3;\n2;4;\n", HEADLESS),
        ("Rents\n1.5,3\n2,4\n", HEADLESS),
        ("NA,NA\n1,2\n", {"x1": [None, 1], "x2": [None, 2]}),
        ("a,1\nb,2\n", {"x1": ["a", "b"], "x2": [1, 2]}),
        ("a,1,\nb,2,3\n", {"x1": ["a", "b"], "x2": [1, 2], "x3": [None, 3]}),
        ("0,1\n1,3\n", {"x1": [0, 1], "x2": [1, 3]}),
        (
            "x z\t y \n1 5\t 3 \n2 3 \t 5 \n3 8 8\n",
            {"x": [1, 2, 3], "z": [5, 3, 8], "y": [3, 5, 8]},
        ),
        ("Rents in May\n  x    y\n1.5    3\n  2    4\n", XY),
        ("x y\n1,5 3\n2 4\n", XY),
        ("# made up\n1.5 3\n2 4\n", HEADLESS),
        (
            '"x" "g"\n"1" 5 "a b"\n"2" 7 "c \\"d"\n',
            {"": ["1", "2"], "x": [5, 7], "g": ["a b", 'c "d']},
        ),
        ("sale price\n1 250\n2 400\n", {"sale price": [1250, 2400]}),
        ("price\n1 250\n2 400\n", {"price": [1250, 2400]}),
        ("home town\nNew York\nSan Jose\n", {"home town": ["New York", "San Jose"]}),
        ("room\nRoom 1\nRoom 2\n", {"room": ["Room 1", "Room 2"]}),
        (
            "lot no\ty\nLot 1\t5\nLot 2\t6\n",
            {"lot no": ["Lot 1", "Lot 2"], "y": [5, 6]},
        ),
        ("\tx y\n\t1.5 3\n\t2 4\n", XY),
        (
            "lot no\tin town\nLot 1\tSan Jose\n",
            {"lot no": ["Lot 1"], "in town": ["San Jose"]},
        ),
        (",a\n4,b\n", {"x1": [None, 4], "x2": ["a", "b"]}),
        (",g\n0,a\n1,b\n", {"": ["0", "1"], "g": ["a", "b"]}),
        ('"g" "h"\n"1" "a" "b"\n', {"": ["1"], "g": ["a"], "h": ["b"]}),
        ('"","1940","1950"\n"a",1,2\n', {"": ["a"], "1940": [1], "1950": [2]}),
        ("7\n8\n", {"x1": [7, 8]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("Rents\n\nx\n1.234\n", {"x": [1.234]}),
        ("g\na\nb\n", {"g": ["a", "b"]}),
        ("g,h\na,b\n\nc,d\n", {"g": ["a", "c"], "h": ["b", "d"]}),
        ("i,tags\n1,a;b\n2,c;d\n", {"i": [1, 2], "tags": ["a;b", "c;d"]}),
        ("a, m;b, kg\n1,5;2,5\n", {"a, m": [1.5], "b, kg": [2.5]}),
        ("Rents,,\nRows,2,\nBy,me,\n" + WIDE_TEXT, WIDE),
        ("Who,Sizes,\n" + WIDE_TEXT, WIDE),
        ("x,,y\n1,2,3\n", {"x": [1], "x2": [2], "y": [3]}),
        ('"","x"\n"1",5\n"2",7\n', {"": ["1", "2"], "x": [5, 7]}),
        ("x\n1,5\n2\n3\n", {"x": [1.5, 2, 3]}),
        ("Rows,1\n\ng,y\na,2\n", {"g": ["a"], "y": [2]}),
        ('"x";"y"\n"a";1,5;3\n"b";2;4\n', {"": ["a", "b"], **XY}),
        ("x\ty\n1\t1.5\t3\n2\t2\t4\n", {"": ["1", "2"], **XY}),
        (",0,1\n0,5,6\n", {"": ["0"], "0": [5], "1": [6]}),
        (",x,2020\n0,5,6\n", {"": ["0"], "x": [5], "2020": [6]}),
        ("x\ty\n1.234\t5.678\n", {"x": [1.234], "y": [5.678]}),
        ("x,y\n1.200,5.678\n", {"x": [1.2], "y": [5.678]}),
        ('x,y\n"1,234",2.5\n', {"x": [1234], "y": [2.5]}),
        ('g,y\n"say ""a"" , b",1\n', {"g": ['say "a" , b'], "y": [1]}),
    ],
)
def test_layouts(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "2"], [1234.5, 2.0]),
        (["1,234.5", "-1,000"], [1234.5, -1000.0]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1\u202f234,5", "−2"], [1234.5, -2.0]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567.0]),
        (["1,234", "0,567"], [1.234, 0.567]),
        (["1,5E-03", "+2"], [0.0015, 2.0]),
        (["1e308", "1e308"], [1e308, 1e308]),
        (["1700000000000000001", "NA"], [1700000000000000001, None]),
        (["1", "", "NaN", "n/a", "#N/A", "None"], [1, None, None, None, None, None]),
        (["None", "Low", "Na", "", "NA"], ["None", "Low", "Na", None, None]),
        (["EU", "NA", "n/a"], ["EU", "NA", None]),
        ([" cafe\u0301 ", "TRUE"], ["caf\u00e9", "TRUE"]),
        (["1st", "2nd"], ["1st", "2nd"]),
        (["Q1", "Q2", "3"], ["Q1", "Q2", "3"]),
        (["2024-01-05", "05.01.2024"], ["2024-01-05", "05.01.2024"]),
        (["1Fam", "1Fam", "Duplex"], ["1Fam", "1Fam", "Duplex"]),
        (["6-MP", "control"], ["6-MP", "control"]),
        (["2WD", "4WD"], ["2WD", "4WD"]),
        (["4th", "5th"], ["4th", "5th"]),
        (["1a", "1b", "2a"], ["1a", "1b", "2a"]),
        (["none", "5 mg", "10 mg", "placebo"], ["none", "5 mg", "10 mg", "placebo"]),
        (["TRUE", "false", "NA", "True"], [True, False, None, True]),
        (["12 Main St", "3 Elm Rd"], ["12 Main St", "3 Elm Rd"]),
    ],
)
def test_values_and_their_types(cells, expected):
    assert repr(column(cells)) == repr(expected)


@pytest.mark.parametrize(
    "cell",
    ["?", "1_000", "inf", "1e999", "9" * 400, "-", "5 kg", "#DIV/0!", "1,2,3", "0x1"],
)
@pytest.mark.parametrize("exact", [False, True])
def test_text_among_numbers_names_the_cell(cell, exact):
    with pytest.raises(CsvError, match="line 4, column 'v'") as error:
        numbers(column([1, 2, cell, 4, 5], exact=exact))
    assert cell[:40] in str(error.value)


@pytest.mark.parametrize(
    "form",
    ["${}", "{},50 €", "{} kg", "{}%", "{} sq ft", "{} m2", "CHF {}", "({})", "<{}"],
)
def test_quantities_do_not_become_categories(form):
    cells = [form.format(i) for i in (5, 6, 7)]
    with pytest.raises(CsvError, match=r"line 2, .*C\(v\)"):
        numbers(column(cells))
    assert column(cells, text=["V"]) == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,234;5\n", "line 2.*'1,234'.*decimal="),
        ("x;y\n1.234;5\n", "line 2.*'1.234'.*decimal="),
        ('x,y\n"1,234",5\n', "line 2.*decimal="),
        ("x\ty\n987\t5\n1.234\t6\n", "line 3.*decimal="),
        ("x\ty\n250.000\t5\n310.500\t6\n", "line 2.*decimal="),
        ("x,y\n900,5\n1.200,6\n", "line 3.*decimal="),
        ('x,y\n1.234,"1,2"\n', "line 2.*decimal="),
        ("x;y\n1,5;1\n2.5;2\n", "line 3.*decimal="),
        ("x,y\nm,kg\n1,2\n3,4\n", "line 2.*units"),
        ("x,y\n?,?\n1,2\n3,4\n", "line 2"),
        ("g,y\n\na,?\nb,2\nc,4\n", "line 3"),
        ("g,2019,2020\na,1,2\n", "line 1.*header="),
        ("0,1,2\n1.5,2.5,3.5\n", "line 1.*header="),
        ("?,2\n3,4\n5,6\n", "line 1.*header="),
        ("x,y\n1,2\n3\n4,5\n", "line 3 has 1 cell"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cell"),
        ("x,y\n7,5,2\n8,5,3\n", "line 2 has 3 cell"),
        ("x,y,\n" + "1,2,\n" * 200 + "1,2,3\n", "line 202"),
        ('g,y\n"a,1\nb,2\n', "line 2: a quote"),
        ('g,y\n"a\nb",1\n"c,2\n"d,3\n', "line 4: a quote"),
        ('"g,y\na,1\n', "line 1: a quote"),
        ('"a,1\n"b,2\nc,3\n', "line 1: a quote"),
        ("x,x,y\n1,2,3\n", "two columns are called 'x'"),
        (WIDE_TEXT + "Total,3,7\n", "line 4.*totals"),
        (WIDE_TEXT + "Summe:,3,7\nc,1,1\n", "line 4.*totals"),
        ("g,y\nTotal,7\na,1\nb,2\nc,3\nd,1\n", "line 2.*totals"),
        (WIDE_TEXT + "c,4,4\n,7,11\n", "line 5.*totals"),
        ("x,y\n" + "1,2.5\n" * 6 + "6,15\n", "line 8.*totals"),
        ("", "empty"),
        (",,\n,,\n", "empty"),
        ("x,y\n", "no rows"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(CsvError, match=message):
        list(map(numbers, read(text).values()))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n6,12\n",
        "g,y\nAverage,1\nGood,2\nAverage,3\n",
        "g,y\nAverage,3\nGood,5\nPoor,1\nAverage,3\n",
        "rating,stars,price\nGood,4,30\nPoor,1,12\nFine,5,41\nAverage,3,22\n",
        "a,b\n1,1\n" + "0,0\n" * 8 + "1,1\n",
    ],
)
def test_data_that_only_resembles_totals(text):
    assert len(read(text).lines) == text.count("\n") - 1


def test_options_settle_doubts():
    assert column(["1,234"], decimal=",") == [1.234]
    assert column(["1,234"], decimal=".") == [1234]
    assert read("g,2019,2020\na,1,2\n", header=True)["2020"] == [2]
    assert read("2019,2020\n1,2\n", header=False)["x2"] == [2020, 2]
    assert read("a,b\nc,d\n", header=False)["x1"] == ["a", "c"]
    assert read("By,me\n1,2,3\n4,5,6\n", header=False)["x3"] == [3, 6]
    assert read("x  y\n1.5 3\n2   4\n", separator=" ") == XY
    assert read("g,y\na,1\nTotal,2\n", text="g")["g"] == ["a", "Total"]
    assert column(["007", "NA"], text=["v"]) == ["007", None]
    assert column(["Europe", "NA"], text=["v"]) == ["Europe", "NA"]


@pytest.mark.parametrize(
    "options",
    [
        {"separator": "ab"},
        {"decimal": ";"},
        {"header": 0},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"columns": ["z"]},
        {"text": 3},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(CsvError, match=f"{next(iter(options))}="):
        read(WIDE_TEXT, **options)


def test_quotes_tell_a_label_from_a_gap_in_files_from_r():
    assert read('"g","y"\n"EU",1\n"NA",2\nNA,3\n')["g"] == ["EU", "NA", None]
    assert read('"g","y"\n"a","1"\n"NA","NA"\n') == {"g": ["a", None], "y": [1, None]}


def test_exact_gives_decimals():
    assert repr(column(["0,1", "2"], exact=True)) == repr([Decimal("0.1"), Decimal(2)])
    with pytest.raises(CsvError, match="range"):
        numbers(column(["1e-999999"], exact=True))


def test_columns_limit_conversion():
    text = "x,x,Y,z\n1,2,3,4\n?,6,7,8\n9,9,9,9\n"
    assert read(text, columns=["y "]) == {"Y": [3, 7, 9]}
    assert read(text, columns=lambda names: names[-1:]) == {"z": [4, 8, 9]}
    with pytest.raises(plr.InputError, match="columns= must take"):
        read(text, columns=lambda: 0)
    assert read("x;y\n1,234;0,5\n", columns=["x"]) == {"x": [1.234]}


def test_match_name():
    assert match_name("a", ["A", "a"]) == "a"
    assert match_name("CAFE\u0301", ["caf\u00e9", 3]) == "caf\u00e9"
    assert match_name("b", ["a"]) is None


def test_lines_count_titles_gaps_and_breaks_in_cells():
    table = pickle.loads(pickle.dumps(read('Title\ng,y\n"a\nb",1\n\nc,2\n')))
    assert (table["g"], table.lines) == (["a\nb", "c"], [3, 6])


def test_sources(tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_text(WIDE_TEXT)
    monkeypatch.setattr(sys, "stdin", io.StringIO(WIDE_TEXT))
    assert read_csv(path) == read_csv(str(path)) == read_csv("-") == WIDE
    for mode in ("r", "rb"):
        with open(path, mode) as file:
            assert read_csv(file) == WIDE
            assert not file.closed
    for source in (tmp_path / "absent.csv", tmp_path, file, 3):
        with pytest.raises(CsvError, match="cannot read"):
            read_csv(source)
    with pytest.raises(CsvError, match="a line has"):
        read("1" * 11_000_000)


@pytest.mark.parametrize(
    ("saved", "tried"),
    [
        ("cp1252", "utf-8"),
        ("utf-16", "utf-8"),
        ("utf-16-le", "latin-1"),
        ("utf-8-sig", "cp1252"),
    ],
)
def test_encodings(saved, tried):
    data = "é,y\n1,2\n".encode(saved)
    assert read_csv(io.BytesIO(data), encoding=saved) == {"é": [1], "y": [2]}
    with pytest.raises(CsvError, match="encoding="):
        read_csv(io.BytesIO(data), encoding=tried)


def test_a_workbook_is_refused():
    with pytest.raises(CsvError, match="xlsx"):
        read_csv(io.BytesIO(b"PK\x03\x04\x14\x00\x06\x00"))


def test_chunks_are_read_lazily():
    file = io.StringIO("x,y\n" + "1,2\n" * 500_000)
    assert next(read_chunks(file)).lines[-1] == 25_001
    assert file.tell() < 300_000


@pytest.mark.usefixtures("small_chunks")
def test_decisions_hold_across_chunks():
    assert repr(column([1, 2, 3, "4,5"])) == "[1.0, 2.0, 3.0, 4.5]"
    assert repr(column(["0,5", 1, 2, 3])) == "[0.5, 1.0, 2.0, 3.0]"
    assert column(["", "", "", "a"]) == [None, None, None, "a"]
    assert column(["", "", "NA", 1]) == [None, None, None, 1]
    assert column(["a", "b", "a", 1]) == ["a", "b", "a", "1"]
    assert column(["0,5", 1, 2, "1.234"])[-1] == 1234
    assert read("x,y\n1,2\n" + "\n" * 9) == {"x": [1], "y": [2]}
    assert "line 5" in column([1, 2, 3, "a", "b", "c"]).problem
    assert "line 2" in column(["?", "?", "?", 1, 2, 3]).problem
    assert repr(column([1, 2, 3, *"abcdef"])) == repr(list("123abcdef"))
    late = read("x\ty\n" + "1.234\t1\n" * 3 + "1.234\t2,5\n")["y"]
    assert "line 5" in late.problem and "decimal=" in late.problem
    with pytest.raises(CsvError, match=r"line 8.*totals"):
        read("x,y\n" + "1,2\n" * 6 + "6,12\n")


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_pandas_exports(options):
    pandas = pytest.importorskip("pandas")
    data = {"g": ["a, b", None, "None"], "x": [0.125, None, 1e-20], "n": [1, 2, 7]}
    text = pandas.DataFrame(data).to_csv(**options)
    assert read(text) == {"": ["0", "1", "2"], **data}


def test_random_tables_come_back_unchanged(monkeypatch):
    rng = random.Random(1)
    makers = [
        lambda: rng.randrange(-(10**12), 10**12),
        lambda: rng.gauss(0, 1) * 10.0 ** rng.randrange(-9, 9),
        lambda: rng.choice(["a", "b, c", "d;e", 'f"g', "h\ni", "None"]),
    ]
    for _ in range(500):
        monkeypatch.setattr(reader, "CHUNK_CELLS", rng.choice([7, 50_000]))
        n, separator = rng.randrange(1, 130), rng.choice(",;\t")
        kinds = [makers[0], *rng.choices(makers, k=rng.randrange(1, 5))]
        rng.shuffle(kinds)
        table = {
            f"c{j}": [make() if i < 2 or rng.random() < 0.9 else None for i in range(n)]
            for j, make in enumerate(kinds)
        }
        rows = [r for r in zip(*table.values()) if r.count(None) < len(r)]
        mark = rng.choice(".,")
        file = io.StringIO(rng.choice(["", "A title\n", "Rows,9\n\n"]))
        file.seek(0, io.SEEK_END)
        writer = csv.writer(file, delimiter=separator, quoting=rng.choice([0, 1]))
        writer.writerow(table)
        for row in rows:
            writer.writerow("" if x is None else str(x).replace(".", mark) for x in row)
        assert read(file.getvalue()) == dict(zip(table, map(list, zip(*rows))))


def test_only_our_errors_are_raised(monkeypatch):
    rng = random.Random(2)
    pieces = [*',,,;;\t\n\n\n\r" .-e_x110', "NA", '"NA"', "1,234", "Total", "sep=", "²"]
    options = {
        "separator": [None, None, ",", " "],
        "decimal": [None, ".", ","],
        "header": [None, True, False],
        "exact": [False, True],
    }
    tables = 0
    for _ in range(10_000):
        monkeypatch.setattr(reader, "CHUNK_CELLS", rng.choice([2, 50_000]))
        text = "".join(rng.choices(pieces, k=rng.randrange(25)))
        try:
            table = read(text, **{k: rng.choice(v) for k, v in options.items()})
        except CsvError:
            continue
        tables += 1
        assert {len(values) for values in table.values()} == {len(table.lines)}
    assert tables > 500


SHOPS = "shop,area,sales\n" + "".join(f"s{i},{i}.1,{50 - i}.3\n" for i in range(30))


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total 2023,1,2\n",
        SHOPS + "Everything,438.4,1073.7\n",  # summed before the cells were rounded
        SHOPS + "Total sales,1,1074.0\n",
        SHOPS + "Avg,14.6,36\nSD,1,2\nMin,1,2\nMax,1,2\nCount,1,2\n",
        SHOPS + "Min,0.1,21.3\nMax,29.1,50.3\nMean,14.60,35.80\n",
        SHOPS + "Median,14.6,\n",
        SHOPS + "Avg.,14.6,35.8\n",
        SHOPS.replace("s3,", "Average,") + "Average,14.6,35.8\n",
        SHOPS.replace("s0,", "Average,15.1,35.3\ns0,").replace("s0,0.1,50.3\n", ""),
        SHOPS.replace("s3,", "Subtotal,").replace("s9,", "Subtotal,"),
        SHOPS.replace("s3,", "s2 Total,"),
    ],
    ids=range(11),
)
def test_summary_rows_as_spreadsheets_write_them(text):
    with pytest.raises(CsvError, match="totals"):
        read(text)


@pytest.mark.parametrize(
    "titles", ['"Source","Index",\n\n"On","2024-06-28",\n\n', "By,me\n"]
)
def test_years_under_titles_ask_for_the_header(titles):
    text = titles + '"Land","2019","2020",\n"A","60.5","61.5",\n"B","64.5","66",\n'
    line = titles.count("\n") + 1
    with pytest.raises(CsvError, match=f"line {line} .*'2019'.*header=True"):
        read(text)
    assert read(text, header=True)["2020"] == [61.5, 66]


def test_more_marks_for_a_missing_value():
    table = read('x,g\n1,a\n ? ,?\n-999.0,b\n-999,"?"\n', na=["?", "-999"])
    assert table == {"x": [1, None, None, None], "g": ["a", None, "b", None]}
    assert read("?,2\n3,4\n", na="?") == {"x1": [None, 3], "x2": [2, 4]}
    assert 'na=["?"]' in column([1, "?", 3]).problem


def test_quoted_marks_are_labels_where_only_text_is_quoted():
    assert read('"g","y"\n"N/A",1\n"NULL",2\nNA,3\n"",4\n')["g"] == [
        "N/A",
        "NULL",
        None,
        None,
    ]
    assert read('g,y\n"n/a",1\n"low",2\n')["g"] == ["n/a", "low"]
    assert read('"","g"\n"1","N/A"\n"2","low"\n')["g"] == ["N/A", "low"]
    assert read('"g","y"\n"4",1\n"5",2\n')["g"] == [4, 5]


def test_a_mixed_column_is_text_that_knows_its_numbers():
    table = read("x;y;z\n1;2;4,5\n2;4;?\n3;5;\n4;4;1.000\n5;7;n.k.\n")
    z = pickle.loads(pickle.dumps(table["z"]))
    assert z == ["4,5", "?", None, "1.000", "n.k."]
    assert z.parsed == [4.5, "?", None, 1000, "n.k."]
    assert z.problem_at(4).startswith("line 6, column 'z': 'n.k.' is not a number")
    assert plr.lm("y ~ x", table).coefficients == (1.4, 1)


@pytest.mark.usefixtures("small_chunks")
def test_words_and_means_in_late_chunks():
    chunks = read_chunks(io.StringIO("x,y\n1,1\n2,2\n3,3\na,4\nb,5\n1,6\n7,7\n"))
    first, second, third = (chunk["x"] for chunk in chunks)
    assert (first, second.parsed, third) == ([1, 2, 3], ["a", "b", 1], [7])
    assert len(read(SHOPS + "Average,14.6,35.7\n").lines) == 31
    with pytest.raises(CsvError, match="totals"):
        read(SHOPS + "Average,14.6,35.8\n")
