"""Files as people really save them."""

import datetime
import io
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dtlearn
from dtlearn import InputError
from dtlearn.data import limits
from dtlearn.data.grid import Reading
from dtlearn.i18n import speaking
from dtlearn.lesson.sources import open_content
from tests.helpers import DATA, bundled_path, frame, run

ENGLISH = bundled_path("weather_missing").read_text(encoding="utf-8")
CHINESE = bundled_path("watermelon_3").read_text(encoding="utf-8")


def read(content, **reading):
    return open_content(
        "table", content.encode() if isinstance(content, str) else content, Reading(**reading)
    ).data.table


def cells(table):
    columns = [
        (column.name, [column.text(cell) for cell in data])
        for column, data in zip(table.attributes, table.matrix, strict=True)
    ]
    return [*columns, (table.target.name, [table.target.text(cell) for cell in table.y])]


def workbook(text, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    for name, own in {"data": text, **sheets}.items():
        sheet = book.create_sheet(name)
        for line in own.splitlines():
            sheet.append([float(cell) if cell.replace(".", "").isdigit() else cell for cell in line.split(",")])
    book.save(file := io.BytesIO())
    return file.getvalue()


def each_line(change):
    return lambda text: "\n".join(map(change, text.splitlines()))


WAYS = {
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("gbk", "utf-8-sig", "utf-16", "utf-16-le")
    },
    **{
        repr(mark): lambda text, mark=mark: text.replace(",", mark)
        for mark in (";", "\t", "，", " ", "   ", " , ", "|", "\u3000")
    },
    "mixed commas": each_line(lambda line: line.replace(",", "，", 2)),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line(
        lambda line: ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(","))
    ),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "sep line": lambda text: "sep=;\r\n" + text.replace(",", ";"),
    "title": lambda text: "Table 4.1, from the book\n\n" + text,
    "padded title": lambda text: "Table 4.1" + "," * text.split("\n")[0].count(",") + "\n" + text,
    "footer": lambda text: text + "\nSource: the book\n",
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "margins": each_line(lambda line: f",{line},,"),
    "empty column": each_line(lambda line: line.replace(",", ",,", 1)),
    "row numbers": lambda text: "\n".join(f"{i or '编号'},{line}" for i, line in enumerate(text.splitlines())),
    "pandas index": lambda text: "\n".join(f"{i - 1 if i else ''},{line}" for i, line in enumerate(text.splitlines())),
    "days": lambda text: "\n".join(f"{f'D{i}' if i else 'Day'},{line}" for i, line in enumerate(text.splitlines())),
    "markdown": lambda text: each_line(lambda line: f"| {line.replace(',', ' | ')} |")(text).replace(
        "\n", "\n|---|---|\n", 1
    ),
    "letter case": lambda text: (
        text.replace("rainy,71", "RAINY,71")
        .replace("true,no\n", "True,No\n", 1)
        .replace("sunny,80,90,True,No", "Sunny,80,90,true,No")
    ),
    "typing": lambda text: (
        text.replace("rainy,71", "ｒａｉｎｙ,71")
        .replace("rainy,75", "rainy.\u200b,75")
        .replace("0.042,否", "0.042,否。")
    ),
    "fenced": lambda text: f"```csv\n{text}```\n",
    "workbook": workbook,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("text", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_the_same_table(text, way):
    assert cells(read(WAYS[way](text))) == cells(read(text))


@pytest.mark.parametrize(
    ("text", "encoding", "lang"),
    [
        ("天氣,溫度,出門\n晴,熱,是\n雨,冷,否\n陰,熱,是\n", "big5", "zh"),
        ("天氣,溫度,出門\n晴,熱,是\n雨,冷,否\n陰,熱,是\n", "big5", "en"),
        ("age,y\n1.5,是\n2.5,否\n", "gbk", "zh"),
        ("café,y\nthé,oui\ncrème,non\n", "cp1252", "en"),
    ],
)
def test_legacy_encodings(text, encoding, lang):
    with speaking(lang):
        assert cells(read(text.encode(encoding))) == cells(read(text))


@pytest.mark.parametrize("name", ["weather.xls", "weather.ods"])
def test_other_workbooks(name):
    assert cells(read((DATA / name).read_bytes())) == cells(read(ENGLISH))


def test_choice_of_sheet():
    content = workbook(ENGLISH, other=CHINESE)
    assert cells(read(content, sheet="other")) == cells(read(CHINESE))
    with pytest.raises(InputError, match="data, other"):
        read(content, sheet="absent")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], ["1234.5", "12", "1000000"]),
        (["1.234,5", "12", "2.000"], ["1234.5", "12", "2000"]),
        (["1 234", "−5", "$7.50"], ["1234", "-5", "7.5"]),
        (["45%", "7.1 %", "100%"], ["0.45", "0.071", "1"]),
        (["1.5", "NA", "N/A", "-", "", "?"], ["1.5", "?", "?", "?", "?", "?"]),
        (["None", "-", "TRUE", "007"], None),
        (["007", "010", "7"], None),
        (["01/02/2024", "02/01/2024", "1.2.2024"], None),
        (["１２", "3.5", "1e3"], ["12", "3.5", "1000"]),
    ],
)
def test_cells(written, expected):
    assert cells(read("a\ty\n" + "".join(f"{cell}\tk\n" for cell in written)))[0][1] == (expected or written)


def test_dates_in_a_workbook_stay_dates():
    book = openpyxl.Workbook()
    for row in (["when", "y"], [datetime.date(2024, 2, 1), True], [datetime.date(2024, 1, 2), False]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert cells(read(file.getvalue())) == [("when", ["2024-02-01", "2024-01-02"]), ("y", ["TRUE", "FALSE"])]


def test_headers():
    assert read("a,a,,y\np,q,r,k\ns,t,u,l\n").names == ["a", "a #2", "#3"]
    for text in (ENGLISH, CHINESE):
        headless = read(text.split("\n", 1)[1])
        assert [values for _name, values in cells(headless)] == [values for _name, values in cells(read(text))]
        assert "looks like data" in str(headless.notes[0])


def test_arff_keeps_declared_values_and_fractions():
    table = read(
        "% c\n@RELATION r\n@ATTRIBUTE '天 气' {雨, 晴, 雪}\n@attribute n integer\n@attribute y "
        "{b,a}\n@data\n晴,1.5,a\n?,2,b\n"
    )
    assert (table.attributes[0].values, table.classes, cells(table)[1]) == (
        ("雨", "晴", "雪"),
        ("b", "a"),
        ("n", ["1.5", "2"]),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,y\n", "no rows"),
        ("a\n1\n2\n", "one column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xd8", "not a table"),
        (ENGLISH.replace("83,78", "83,high"), "Row 4, column “humidity”: “high”"),
        (ENGLISH.replace("83,78", "83"), "Row 4 has 4 cells"),
        (ENGLISH.replace("83,78", "83,7,8"), "Row 4 has 6 cells"),
        (ENGLISH.replace("overcast,83", '"overcast,83'), "quotation mark"),
        ("a\ty\n1,234\tp\n2,345\tq\n", "decimals or thousands"),
        (b"PK\x03\x04junk", "damaged"),
        ("a,y\np,?\n", "unknown in every row"),
        ("@relation r\n@attribute a {p}\n@attribute y {k}\n@data\nq,k\n", "line 5"),
    ],
)
def test_clear_errors(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_corrections_and_unknown_targets():
    table = frame("a,y; 1.5,p; 2.5,q; -999,p; oops,q; 3.5,?")
    model = dtlearn.fit(table, unknown_markers=["-999", "oops"])
    assert cells(model.lesson.fit.growth.source)[0][1] == ["1.5", "2.5", "?", "?"]
    assert model.notes == ["Rows left out because “y” is unknown: 1.", "No target was named, so “y” is predicted."]
    with pytest.raises(InputError, match="lack these columns: a"):
        model.predict(frame("b,c; 1,2"))


def test_an_identifier_stays_if_it_is_the_only_attribute():
    assert read("id,y\n1,a\n2,b\n3,a\n").names == ["id"]
    assert dtlearn.fit(pd.DataFrame({"x": range(20), "z": 1.5, "y": ["a", "b"] * 10})).tree.schema.names == ["x", "z"]


@pytest.mark.parametrize(
    ("method", "labels"),
    [
        ({"count": 2}, ("≤5.5", ">5.5")),
        ({"method": "frequency", "count": 2}, ("≤2.5", ">2.5")),
        ({"method": "cuts", "cuts": [3, 1]}, ("≤1", "(1, 3]", ">3")),
    ],
)
def test_bins(method, labels):
    model = dtlearn.fit(frame("a,y; 1,p; 2,p; 3,q; 10,q"), bins=[{"column": "a", **method}])
    assert model.tree.schema.attributes[0].values == labels
    assert list(model.predict(frame("a; -50; 50"))) == ["p", "q"]


PIECES = [
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b"\n",
    b'"',
    b"a",
    b"b",
    b"1",
    b"2.5",
    b"?",
    b"-",
    b"\0",
    b"\xff",
    b"1e999",
    b"%",
    b"@relation r\n",
    b"@attribute ",
    b"{",
    b"}",
    b"@data\n",
    "晴，".encode(),
    b"\r",
    b"Total",
    b"#",
    b"a,y\n",
    b"1,b\n",
    "²".encode(),
    b"sep=a\n",
]


@settings(max_examples=600)
@given(st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join))
def test_any_bytes_give_a_table_or_a_clear_error(content):
    try:
        lesson = open_content("any", content)
        assert len(lesson.fit.growth.table) > 0
    except InputError as error:
        assert str(error)


def bomb(kind):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook("a,y\np,q"))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w", force_zip64=kind == "padded") as member:
                member.write(
                    old.read(name).replace(b'r="B2"', b'r="XFD1048576"') if kind == "sparse" else old.read(name)
                )
                for _megabyte in range(1500 * (kind == "padded" and name.endswith("sheet2.xml"))):
                    member.write(b" " * 2**20)
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with Linux's RLIMIT_AS")
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bomb("padded"), "unpacks"),
        (lambda: bomb("sparse"), "unpacks"),
        (lambda: b"a,y\n" + b"1,b\n" * (limits.MAX_ROWS + 1), "500,000 rows"),
        (lambda: b",".join(b"c%d" % j for j in range(1001)) + b"\n" + b"1," * 1000 + b"1", "1,000 columns"),
        (lambda: b"a" * (limits.MAX_BYTES + 1), "100 MB"),
    ],
)
def test_past_a_limit(tmp_path, make, message):
    import resource

    (tmp_path / "large").write_bytes(make())
    done = run(
        "fit",
        tmp_path / "large",
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2),
    )
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("a,b,c,y; +,+,+,+; +,-,-,-; -,-,-,+; -,-,-,-; +,+,-,+", "abc", 5),
        ("5.1,a,yes; NA,b,no; 4.3,c,no; 6.1,b,yes", ["X1", "X2"], 4),
        ("A,B,Y; A,x,Y; B,z,N; A,z,N; B,x,Y", "AB", 4),
        ("Weather data, Quinlan, 1986; a,b,y; s,w,no; s,t,no; r,w,yes; r,t,no", "ab", 4),
        ("weather,,result; a,b,y; s,w,no; s,t,no; r,w,yes; r,t,no", "ab", 4),
        (",b,y; s,w,no; s,t,no; r,w,yes; r,t,no", ["#1", "b"], 4),
        (
            "fever,cough,flu; fever,cough,flu; no fever,cough,well; fever,no cough,well; fever,cough,flu",
            ["fever", "cough"],
            4,
        ),
        ("a,y; p,k; q,l; a,y; p,k", "a", 3),
        ("c,n,y; part,1,0; Total,2,1; part,3,0; Total,6,1; Total,7,1", "cn", 5),
        ("c,n,y; p,1,k; q,2,l; p,3,k; Total,6,-", "cn", 3),
        (
            "S/N,Sr. No,userid,编 号,Who,a,y; "
            + "; ".join(f"{i},{i},{i},{i},P{i},{i % 2},k{i % 3}" for i in range(1, 7)),
            "a",
            6,
        ),
        ('a,b,y; "two\nlines, really",u,k; p,u,l', "ab", 2),
    ],
)
def test_no_row_is_lost_or_invented(text, names, rows):
    table = read(text.replace("; ", "\n"))
    assert (table.names, len(table)) == (list(names), rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("income;y\n1.200;a\n950;b\n12.500;a\n", "decimals or thousands"),
        ('a,y\np,x\n"q,z\nr,z\n"s,x\nt,x\n', "Row 3 can't be read"),
    ],
)
def test_doubts_are_not_guessed(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("values", "note"),
    [
        ([f"{i // 2}kg" for i in range(40)], "cells like “0kg”"),
        ([f"2024-{1 + i % 12}-{1 + i % 7}" for i in range(200)], "many different dates"),
        (["AB", "Ab", "aB", "ab"], "stay apart"),
        (list(range(1, 21)), "counts the rows"),
    ],
)
def test_doubtful_columns_are_noted(values, note):
    assert note in dtlearn.fit(pd.DataFrame({"a": values, "b": "p", "y": "k"})).notes[0]


def test_a_remarks_column_taken_as_the_target_is_noted():
    assert "Is it really the target?" in dtlearn.fit(frame("a,b,Remarks; p,k,checked; q,l,checked")).notes[0]


def test_merged_cells_and_a_cover_sheet():
    book = openpyxl.Workbook()
    for row in (["Author", "Li"], ["Date", "May"]):
        book.active.append(row)
    sheet = book.create_sheet("data")
    for row in ([], [None, "a", "b", "y"], [None, "p", "u", "k"], [None, None, "v", "k"], [None, "q", "u", "l"]):
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    book.save(file := io.BytesIO())
    table = read(file.getvalue())
    assert (cells(table)[0], "“data” is read" in str(table.notes[0])) == (("a", ["p", "p", "q"]), True)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [("年龄,收入,是否购买", "gbk"), ("年齡,收入,是否購買", "big5"), ("größe,höhe,kauf", "cp1252")],
)
def test_a_header_over_many_numbers_is_read_alike_in_every_language(header, encoding, lang):
    text = header + "".join(f"\n{20 + i % 41},{1000 + 37 * i},{i % 2}" for i in range(1500))
    with speaking(lang):
        assert open_content("a.csv", text.encode(encoding)).data.grid.names == tuple(header.split(","))
