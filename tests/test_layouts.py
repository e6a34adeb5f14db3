"""Encodings, layouts and formats that course files come in."""

import csv
import io
import random
import zipfile

import openpyxl
import pytest

from dtlearn import InputError
from dtlearn.data.grid import Reading
from dtlearn.data.reading.files import read_grid
from dtlearn.i18n import speaking
from dtlearn.lesson.sources import open_data

WEATHER = "sky,wind,go; sun,low,yes; rain,low,no; sun,high,no; rain,high,no; sun,low,yes"


def read(text, expected=(), **reading):
    return read_grid(text.encode() if isinstance(text, str) else text, Reading(**reading), expected)


def lines(text):
    return text.replace("; ", "\n") + "\n"


def cells(grid):
    return [list(grid.names), *grid.rows()]


def table(text):
    return [line.split(",") for line in text.split("; ")]


def notes(grid):
    return " ".join(map(str, grid.notes))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;y\n1,5;p\n2,5;q", [["a", "y"], ["1,5", "p"], ["2,5", "q"]]),
        ("a y" + "\n1,5 p" * 30, [["a", "y"]] + [["1,5", "p"]] * 30),
        ("a;y" + "\nu,v,w,x;p" * 30, [["a", "y"]] + [["u,v,w,x", "p"]] * 30),
        ("a,y" + "\nu;v;w,p" * 30, [["a", "y"]] + [["u;v;w", "p"]] * 30),
        ("a,y" + "\n你好，世界,p" * 30, [["a", "y"]] + [["你好，世界", "p"]] * 30),
        ('"a","y"\n"晴，雨","k"\n"阴","l"', table("a,y; 晴，雨,k; 阴,l")),
        ("a b,y z\nc d,e f", table("a b,y z; c d,e f")),
        ("mark     go\nvery good  yes\nbad      no", table("mark,go; very good,yes; bad,no")),
        ("sky\t\tgo\novercast\tyes\nsun\t\tno\nrainy day\tno", table("sky,go; overcast,yes; sun,no; rainy day,no")),
        ("Weather data\na\ty\np\tk\nq\tl", table("a,y; p,k; q,l")),
        ("'a','y'\n'p, q','k'\n'?','l'", [["a", "y"], ["p, q", "k"], ["?", "l"]]),
        ("era,y\n'90s,k\n'80s,l\nkids',k", table("era,y; '90s,k; '80s,l; kids',k")),
        ('a,y\n"Hello, there\nsecond line",k\np,l', [["a", "y"], ["Hello, there\nsecond line", "k"], ["p", "l"]]),
    ],
)
def test_the_separator_and_quotes_are_found(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize("text", ['a,y; p,k; ",l; ",k; q,l', 'a,b,y; p,u,k; q,u,"l; p,v,k; q,v,l"; p,u,k'])
def test_stray_quotation_marks_swallow_no_row(text):
    with pytest.raises(InputError, match="Row 3 can't be read"):
        read(lines(text))


@pytest.mark.parametrize(("name", "value"), [("x", "b"), ("blood pressure", "very high"), ("x", "1,5")])
def test_new_rows_of_one_column(name, value):
    assert cells(read(f"{name}\n{value}\n", [name])) == [[name], [value]]


def test_any_written_table_is_read_back():
    words = ["sun", "very good", "a,b", "x;y", "it's", '5" disk', "晴，雨", "p|q", "two\nlines", "#1", "R&D", "<=30"]
    for seed in range(300):
        rng = random.Random(seed)
        pools = [
            rng.choice([rng.sample(words, 3), ["1,5", "2,25", "7"], ["0.5", "12", ""]])
            for _ in range(rng.randint(1, 5))
        ]
        rows = [[*(f"name {j}" if seed % 2 else f"n{j}" for j in range(len(pools))), "y"]]
        rows += [[*map(rng.choice, pools), rng.choice("kl")] for _ in range(rng.randint(3, 30))]
        quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
        csv.writer(
            file := io.StringIO(), delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator=ending
        ).writerows(rows)
        assert cells(read(rng.choice(["", "My data\n", "# one, two; three\n"]) + file.getvalue())) == rows, seed


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("header", "encoding"), [("年龄,收入", "gb18030"), ("größe,kauf", "cp1252"), ("a,y", "utf-16")]
)
def test_a_guessed_encoding_is_named(header, encoding, lang):
    content = (header + "".join(f"\n{20 + i % 41},{37 * i}" for i in range(1500))).encode(encoding)
    with speaking(lang):
        grid = read(content)
    assert (",".join(grid.names), encoding in notes(grid)) == (header, True)
    assert not read(content, encoding=encoding).notes


def test_one_stray_byte_among_utf8_is_noted():
    content = ("city,y\n" + "Zürich,k\n" * 400).encode()
    assert not read(content).notes
    assert "not UTF-8" in notes(read(content + b"Gen\xe8ve,l\n"))


@pytest.mark.parametrize(("rows", "message"), [(1, "not a table"), (100, "Row 102 holds a NUL byte")])
def test_a_nul_byte_gets_a_message(rows, message):
    with pytest.raises(InputError, match=message):
        read("a;y\n" + "1,5;k\n" * rows + "2\0;l\n")


ARFF = "@relation r\n@attribute a {x,y}\n@attribute n numeric\n@attribute c {p,q}\n@data\nx,0,p\ny,2,q\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("numeric", "INTEGER [0,9]"),
        ("numeric", "real[0.0, 9.0]"),
        ("x,0,p", "x,0,p % it's a comment"),
        ("{p,q}", "{ p, 'q'} % low < 100"),
        (",", "\t"),
        (",", " "),
        (" ", "\t"),
        ("a {", "a{"),
        ("x,0,p", "'x', 0.0, \"p\","),
        ("x,0,p\ny,2,q", "{}\n{0 y, 1 2, 2 q}"),
        ("\n", "\r"),
    ],
)
def test_arff_as_weka_reads_it(old, new):
    grid = read(ARFF.replace(old, new))
    assert cells(grid) == table("a,n,c; x,0,p; y,2,q")
    assert (grid.declared, grid.weight) == ({"a": ("x", "y"), "n": None, "c": ("p", "q")}, None)


def test_arff_text_keeps_its_marks():
    grid = read("@relation r\n@attribute 'a b' string\n@attribute y {'{','5%'}\n@data\n'it\\'s, so','{'\n?,'5%'")
    assert cells(grid) == [["a b", "y"], ["it's, so", "{"], ["", "5%"]]


@pytest.mark.parametrize("row", ["y,2,q,{2.5}", "{0 y, 1 2, 2 q}, {2.5}"])
def test_arff_row_weights(row):
    grid = read(ARFF.replace("y,2,q", row))
    assert (cells(grid), grid.target, grid.weight) == (table("a,n,c,weight; x,0,p,1; y,2,q,2.5"), "c", "weight")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("y,2,q", "y,2", "line 7: the row has 2 values, but 3"),
        ("y,2,q", "z,2,q", "line 7: “z” is not a value that “a”"),
        ("y,2,q", "y,two,q", "line 7: “two” is not a value that “n”"),
        ("y,2,q", "'y,2,q", "line 7: a quotation mark"),
        ("y,2,q", "y,2,q,{-1}", "line 7: a row's weight"),
        ("y,2,q", "{3 q}", "line 7: a sparse row"),
        ("n numeric", "n relational", "line 3: the type of “n”"),
        ("{x,y}", "{x,y", "line 2: a brace"),
        ("@data\n", "", "line 5: @attribute lines and then @data"),
    ],
)
def test_arff_faults_are_told_in_words(old, new, message):
    with pytest.raises(InputError, match=message):
        read(ARFF.replace(old, new))


@pytest.mark.parametrize(("columns", "rows", "message"), [(4000, 20_000, "1,000 columns"), (1000, 60_000, "cells")])
def test_a_sparse_arff_is_refused_before_it_is_filled(columns, rows, message):
    header = "".join(f"@attribute a{j} numeric\n" for j in range(columns))
    with pytest.raises(InputError, match=message):
        read(f"@relation r\n{header}@data\n" + "{0 1}\n" * rows + "'a fault that is never reached")


@pytest.mark.parametrize(
    "header",
    ["sky,go; d,d; ,class", "sky,go; discrete,discrete; ,c", "sky,go; rain sun,yes no; ,class", "D#sky,cD#go"],
)
@pytest.mark.parametrize("mark", "\t,")
def test_an_orange_header(header, mark):
    grid = read(lines(header + "; sun,yes; sun,yes; rain,no").replace(",", mark))
    assert (cells(grid), grid.target) == (table("sky,go; sun,yes; sun,yes; rain,no"), "go")
    assert grid.declared["sky"] == (("rain", "sun") if "rain" in header else ())


def test_orange_roles():
    grid = read(lines("y,id,who,w,n; d,d,s,c,c; class,i,,weight; 1,7,Al,2,0.5; 0,8,Bo,1,1.5").replace(",", "\t"))
    assert (grid.target, grid.weight, set(grid.ignored), len(grid)) == ("y", "w", {"id", "who"}, 2)
    assert grid.declared == {"y": (), "id": (), "w": None, "n": None}


def test_letters_are_not_an_orange_header():
    assert len(read(lines("C#,y; d,c; c,m; d,m").replace(",", "\t"))) == 3


def join(cell, row, between=""):
    return between.join(row.format(cell.join(line)) for line in table(WEATHER))


@pytest.mark.parametrize(
    "text",
    [
        join(" & ", "{} \\\\\n"),
        join(" & ", "{}\n"),
        join(" | ", "+---+---+---+\n| {} |\n") + "+---+---+---+",
        join("&", "{}", "\\\\ \\hline\n"),
        "\\begin{table}\n\\caption{A & B}\n\\begin{tabular}{|l|p{2cm}|c|}\n\\toprule\n% rows\n"
        + join("} & \\textbf{", "\\textbf{{{}}} \\\\[2pt] % why\n\\hline\n")
        + "\\end{tabular}\n\\end{table}",
        "$$\\begin{array}{ccc}" + join("$ & $", "${}$", "\\\\") + "\\end{array}$$",
        "<html><table><tr><td>Menu</table><table>" + join("</td><td>", "<tr><td>{}</td></tr>\n") + "</table></html>",
        "<TABLE border=1>" + join("&nbsp;<TD>", "<TR><TH><b>{}</b>\n"),
        "data=[\n" + join(",", "{}\n") + "];\n",
        "data = [" + join(" ", "{}", ";\n") + "];",
        "data = [" + join(" ", "{}", "; ") + "]",
        "data = np.array([\n" + join("', '", "    ['{}'],\n") + "])",
        str(table(WEATHER)),
        f"columns = {table(WEATHER)[0]}\ndata = {table(WEATHER)[1:]}",
    ],
)
def test_a_table_inside_markup(text):
    assert cells(read(text)) == table(WEATHER)


def test_latex_symbols():
    grid = read("age & R\\&D \\\\\n$\\leq 30$ & 5\\% \\\\\n$>40$ & $\\alpha$ \\\\")
    assert cells(grid) == table("age,R&D; ≤ 30,5%; >40,\\alpha")


def test_merged_html_cells():
    grid = read("<table><tr><td colspan=2>Title<tr><th>a<th>y<tr><td rowspan=2>p<td>k<tr><td>l</table>")
    assert cells(grid) == table("a,y; p,k; p,l")


@pytest.mark.parametrize("text", ["<!DOCTYPE html><p>Not found, sorry", '<?xml version="1.0"?><Table><Row/></Table>'])
def test_a_page_with_no_table_is_refused_by_name(text):
    with pytest.raises(InputError, match="web page or XML"):
        read(text)


NAMES = "| golf: a game\nPlay, Don't Play.\n\nsky: rain,\n  sun. | two\nheat: continuous.\nday: ignore\n"
DATA = "|1x3 Cross validator\nsun, 85, 1, Don't Play.\nrain, 70.5, 2, Play. | wet\n"


def open_pair(folder, names, data=DATA, opened="x.data"):
    (folder / "x.names").write_text(names)
    (folder / "x.data").write_text(data)
    return open_data(folder / opened).data.grid


def test_c45_names_beside_the_data(tmp_path):
    grid = open_pair(tmp_path, NAMES)
    assert cells(grid) == table("sky,heat,day,class; sun,85,1,Don't Play; rain,70.5,2,Play")
    assert grid.declared == {"sky": ("rain", "sun"), "heat": None, "class": ("Play", "Don't Play")}
    assert (grid.target, grid.ignored, "X1" in notes(grid)) == ("class", ("day",), False)


def test_c50_names_its_target(tmp_path):
    grid = open_pair(tmp_path, "go.\ngo: y, n.\nheat: continuous.\ntwice := heat * 2.", "y,1\nn,2")
    assert (cells(grid), grid.target) == (table("go,heat; y,1; n,2"), "go")


@pytest.mark.parametrize(
    ("names", "note"),
    [("1. Title: Golf\n\n2. Sources:\n  (a) A book", "X1"), ("a, b.\nsky: sun.", "declares 2 columns")],
)
def test_names_that_do_not_fit_are_not_used(tmp_path, names, note):
    grid = open_pair(tmp_path, names, "sun,1,a\nsun,2,a\n")
    assert (grid.names, note in notes(grid)) == (("X1", "X2", "X3"), True)


def test_a_names_file_alone_is_explained(tmp_path):
    with pytest.raises(InputError, match="only describes the columns"):
        open_pair(tmp_path, NAMES, opened="x.names")


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def test_a_zip_of_the_c45_pair(tmp_path):
    content = zipped({"g/x.test": "sun,1,1,Play", "g/x.names": NAMES, "g/x.data": DATA, "__MACOSX/g/._x.data": "\0"})
    assert cells(read(content)) == cells(open_pair(tmp_path, NAMES))
    assert cells(read(content, sheet="g/x.test")) == table("sky,heat,day,class; sun,1,1,Play")
    with pytest.raises(InputError, match="Unpack the zip first"):
        read(zipped({"x.csv": "a,y\n" * 3_000_000}))


def workbook(**typed):
    book = openpyxl.Workbook()
    for row in table(WEATHER):
        book.active.append(row)
    for place, value in typed.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(("cell", "note"), [("#DIV/0!", "unknown: 1, the first in row 3"), ("=B2", "no stored value")])
def test_cells_that_a_workbook_could_not_compute_are_noted(cell, note):
    grid = read(workbook(B3=cell))
    assert (grid.rows()[1], len(grid.notes), note in notes(grid)) == (["rain", "", "no"], 1, True)
    assert not read(workbook(B3=None)).notes


@pytest.mark.parametrize(
    ("text", "names", "rows", "note"),
    [
        ("1 1 2 row_1; 1 2 1 row_2; 0 2 2 row_3; 0 1 1 row_4; 0 3 1 row_5", "X1,X2,X3,X4", 5, "looks like data"),
        ("; ".join(f"{ord(name)},1.5,{name}" for name in "abcdefghijk"), "X1,X2,X3", 11, "looks like data"),
        ("; ".join(f"{ord(name)},1.5,{name}" for name in "abbcdefghijk"), "X1,X2,X3", 12, "looks like data"),
        ("'a','x','yes'; 'b','x','no'; '?','z','no'", "a,x,yes", 2, "part of it looks like data"),
        ("2019,2020,y; 1,2,k; 3,4,l; 5,6,k", "2019,2020,y", 3, "taken as the header"),
        ("a,b; p,1.5,2.5; q,3.5,4.5; p,1.2,2.2", "#1,a,b", 3, "row names"),
        ("   a  y; 0  p  k; 1  q  l", "#1,a,y", 2, "row names"),
        ("Outlook Wind Play Tennis; sun low yes; rain low no", "Outlook,Wind,Play Tennis", 2, "“Play Tennis”"),
        ("A B Class Label; T F +; T T +; F F -; F T -; T F -", "A,B,Class Label", 5, "“Class Label”"),
    ],
)
def test_the_header_is_told_from_the_data(text, names, rows, note):
    grid = read(lines(text))
    assert (",".join(grid.names), len(grid), note in notes(grid)) == (names, rows, True)


def test_several_names_with_spaces_are_not_guessed():
    with pytest.raises(InputError, match="5 words, but the rows have 3 cells"):
        read(lines("Marital Status Taxable Income Cheat; Single 125K No; Married 100K No"))


def test_bare_decimal_commas_are_not_row_names():
    with pytest.raises(InputError, match="Row 2 has 3 cells"):
        read(lines("a,y; 1,5,k; 7,25,l; 3,5,k"))


@pytest.mark.parametrize("mark", ["#", "# ", "//", "// ", "|", "| "])
@pytest.mark.parametrize("separator", ",\t ")
def test_comment_lines_are_skipped(mark, separator):
    first, *rest = lines(WEATHER).replace(",", separator).splitlines()
    comments = [f"{mark}weather, from the book of that name"] * 40
    grid = read("\n".join([*comments, first, rest[0], f"{mark}checked", *rest[1:], f"{mark}end"]))
    assert (cells(grid), "Comment lines left out: 42" in notes(grid)) == (table(WEATHER), True)


def test_a_comment_as_wide_as_the_table_is_skipped_above_its_header():
    assert cells(read(lines("#sky,wind,play; " + WEATHER))) == table(WEATHER)


@pytest.mark.parametrize(
    "text", ["#,a,y; 1,p,k; 2,q,l", "# of rooms,y; 1,k; 2,l", "c,y; #f00,k; #0f0,l; red,k", "% fat,y; low,k; high,l"]
)
def test_marks_in_names_and_values_start_no_comment(text):
    assert cells(read(lines(text))) == table(text)


@pytest.mark.parametrize(
    "caption", ["Table 1: Training examples", "Table 3.2", "表1 天气 数据", "Examples of days to go out on"]
)
def test_a_caption_above_spaced_columns_is_skipped(caption):
    text = "a,b,c,y; p,u,s,k; q,u,t,l; p,v,s,k; q,v,s,l"
    assert cells(read(f"{caption}\n{lines(text).replace(',', ' ')}")) == table(text)


@pytest.mark.parametrize(
    "content",
    [
        lines(WEATHER + "; Entropy,0.94,; Gain,0.247,"),
        lines(WEATHER + "; Entropy,,0.94; Gain,sky,0.247; Gain,0.1"),
        lines(WEATHER + "; Entropy 0.94; Gain 0.247; Source: the book").replace(",", " "),
        workbook(A8="Entropy", B8=0.94, A9="Gain", B9=0.247),
    ],
    ids=["csv", "ragged", "spaces", "workbook"],
)
def test_working_beneath_the_table_is_skipped(content):
    grid = read(content)
    assert (cells(grid), "footer" in notes(grid)) == (table(WEATHER), True)


@pytest.mark.parametrize("last", ["fog,70,", "info desk,70,", "average,70,no", "gain,70,"])
def test_a_last_row_with_a_new_value_is_kept(last):
    assert len(read(lines(f"sky,heat,go; sun,80,yes; gain,60,no; sun,75,no; {last}"))) == 4


@pytest.mark.parametrize(
    "typed",
    [
        {"E3": "check this"},
        {"E1": "By Li"},
        {"E1": "go", "F1": "n", "E2": "yes", "F2": 2, "E3": "no", "F3": 3},
        {"G9": 1},
    ],
)
def test_cells_to_the_right_of_the_table_are_skipped(typed):
    grid = read(workbook(**typed))
    assert (cells(grid), "to the right of the table" in notes(grid)) == (table(WEATHER), True)
