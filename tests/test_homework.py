import csv
import hashlib
import io
import re

import openpyxl
import pytest

import dtlearn
from dtlearn.export.spreadsheet import csv_bytes
from dtlearn.homework.exercises import Request, exercises
from dtlearn.homework.grading import marks_table
from dtlearn.homework.handouts import homework_files
from dtlearn.i18n import speaking
from tests.helpers import frame, rule_set, run


def as_frame(grid):
    return frame("; ".join(map(",".join, [grid.names, *grid.rows()])))


def sheet(content):
    return [
        [cell or "" for cell in row]
        for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(values_only=True)
    ]


@pytest.mark.parametrize(
    ("lang", "options", "digest"),
    [
        ("en", {}, "7aa97e559a10"),
        ("zh", {}, "2b3457baed64"),
        ("en", {"algorithm": "cart", "numeric": True, "unknown": True}, "bb4cc6bced45"),
        ("en", {"algorithm": "c45", "disagree": True, "pruning": True}, "b4b8cca20d9c"),
    ],
)
def test_a_seed_gives_the_same_tables_in_every_release(lang, options, digest):
    with speaking(lang):
        tables = [[grid.names, *grid.rows()] for grid in exercises(Request(7, 5, **options))]
    assert hashlib.sha256(repr(tables).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("option", [None, "numeric", "unknown", "disagree", "pruning"])
def test_tables_are_as_requested(option):
    tables = [as_frame(grid) for grid in exercises(Request(1, 6, **({option: True} if option else {})))]
    assert len({table.to_csv() for table in tables}) == 6
    for table in tables:
        model = dtlearn.fit(table)
        assert 10 <= len(table) <= 16 and 4 <= len(model.rules()) <= 12
        assert "vote is a tie" not in model.explain()
        assert all(
            [own["standing"] for own in node["candidates"]].count("best") <= 1 for node in model.to_dict()["nodes"]
        )
        assert any(column.numeric for column in model.tree.schema.attributes) == (option == "numeric")
        assert (table == "?").any(axis=None) == (option == "unknown")
        assert option != "disagree" or rule_set(model) != rule_set(dtlearn.fit(table, algorithm="c45"))
        assert option != "pruning" or rule_set(model) != rule_set(dtlearn.fit(table, prune="pep"))


@pytest.mark.parametrize(
    "options", [{"leaves": (30, 40)}, {"rows": (4, 4), "leaves": (4, 4), "pruning": True, "algorithm": "cart"}]
)
def test_an_impossible_request(options):
    with pytest.raises(dtlearn.InputError, match="No table meets"):
        list(exercises(Request(**options)))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "c45", "numeric": True, "unknown": True},
        {"algorithm": "cart", "numeric": True, "pruning": True},
    ],
)
def test_a_key_scores_full_marks_and_a_blank_sheet_none(options, lang):
    with speaking(lang):
        files = homework_files(Request(3, 5, **options))
    returned = [(name, csv_bytes(sheet(content))) for name, content in files.items() if name.endswith("xlsx")]
    (_header, *marks), problems = marks_table(returned, files.items())
    assert not problems
    assert [(row[0].startswith("keys"), row[5]) for row in marks] == [(False, 0), (True, 100)] * 5


def test_handouts_give_nothing_away():
    files = homework_files(Request(3, 4))
    blanks = [sheet(content) for name, content in files.items() if name.endswith("answers.xlsx")]
    assert {name.rpartition("/")[2] for name in files if name.startswith("handout")} == {
        "data.csv",
        "questions.html",
        "answers.xlsx",
    }
    assert len({len(rows) for rows in blanks}) == 1
    assert not any(cell for rows in blanks for row in rows[6:] for cell in row[1:])


def test_a_wrong_split_costs_one_mark_and_a_slip_is_named():
    files = homework_files(Request(3, 1))
    table = frame(files["handout/variant-01/data.csv"].decode("utf-8-sig"))
    rows = sheet(files["keys/variant-01/key.xlsx"])[:7]
    wrong = next(name for name in table.columns if name != rows[6][-1])
    rows[6][-1], leaves = wrong.upper(), 0
    for value, part in table.groupby(wrong):
        types = dict.fromkeys(table.columns[:-1], "category")
        nodes = dtlearn.fit(part.astype(types)).to_dict()["nodes"]
        leaves += 1 + sum(table[node["split"]].nunique() - 1 for node in nodes if node["split"])
        for node in (node for node in nodes if node["split"]):
            gains = {own["attribute"]: f"{own['gain']:.3f}" for own in node["candidates"]}
            bits = "+".join(f"-{n}/{node['rows']}*log2({n}/{node['rows']})" for n in node["counts"].values())
            place = " and ".join([f"{wrong}={value}", *(condition[2] for condition in node["conditions"])])
            rows.append([place, bits, *(gains.get(name, "") for name in table.columns[:-1]), node["split"]])
    rows[2][1] = str(leaves)
    marks = marks_table([("a.csv", csv_bytes(rows))], files.items())[0][1]
    assert marks[3] == marks[4] - 1, marks
    rows[6][1] = f"-{rows[6][1]}"
    assert "minus sign" in marks_table([("a.csv", csv_bytes(rows))], files.items())[0][1][-1]


def test_the_commands(tmp_path):
    assert run("exercise", "--seed", 1, "--count", 2, "-o", tmp_path / "hw").returncode == 0
    assert run("exercise", "--seed", 2, "--count", 2, "-o", tmp_path / "hw").returncode == 2
    (back := tmp_path / "back").mkdir()
    (back / "a.xlsx").write_bytes((tmp_path / "hw/keys/variant-02/key.xlsx").read_bytes())
    (back / "b.xlsx").write_bytes(b"PK\x03\x04 torn")
    done = run("grade", back, "--keys", tmp_path / "hw")
    assert [(row["File"], row["%"]) for row in csv.DictReader(io.StringIO(done.stdout))] == [
        ("a.xlsx", "100"),
        ("b.xlsx", ""),
    ]
    assert (done.returncode, "b.xlsx" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("pattern", "written", "full"),
    [
        (" = ", "为", True),
        ("，|, ", "、", True),
        ("<=", "≦", True),
        ("根结点", "Root node", True),
        (r"\S+ = ", "", True),
        ("，|, ", " ", True),
        (r"^([^,]+), ([^,]+)$", r"\2，\1", True),
        (r"[\d.]+", "999", False),
    ],
)
def test_ways_to_name_a_node(pattern, written, full):
    with speaking("zh"):
        files = homework_files(Request(2, 15, numeric=True))
    sheets = {name: sheet(content) for name, content in files.items() if name.endswith("key.xlsx")}
    for row in (row for rows in sheets.values() for row in rows[6:]):
        row[0] = re.sub(pattern, written, row[0])
    marks = marks_table([(name + ".csv", csv_bytes(rows)) for name, rows in sheets.items()], files.items())[0][1:]
    assert all(row[5] == 100 for row in marks) == full


def seed_7():
    with speaking("zh"):
        files = homework_files(Request(7, 2))
    return files, sheet(files["keys/variant-01/key.xlsx"])


@pytest.mark.parametrize(
    ("line", "name", "full"),
    [
        (8, "完成-极少", True),
        (8, "复习=极少", True),
        (7, "作业=完城", True),
        (8, "作业=缺交 复习=极少", False),
        (8, "第三个", False),
    ],
)
def test_a_name_that_can_mean_only_one_node(line, name, full):
    files, rows = seed_7()
    assert [row[0] for row in rows[7:]] == ["作业 = 完成", "作业 = 完成, 复习 = 极少"]
    rows[line][0] = name
    marks = marks_table([("a.csv", csv_bytes(rows))], files.items())[0][1]
    assert (marks[5] == 100, "Check by hand" in marks[6]) == (full, not full)


def test_shown_working_earns_its_mark_and_repeats_are_pointed_out():
    files, rows = seed_7()
    rows[6][1:3] = [f"Ent(D)=1-0.1≈{rows[6][1]}", f"{rows[6][2]} (<=5.5)"]
    (_header, *marks), problems = marks_table([(f"{name}.csv", csv_bytes(rows)) for name in "ab"], files.items())
    assert [(row[5], row[6]) for row in marks] == [(100, "2 sheets have this variant.")] * 2
    assert len(problems) == 1 and "no sheet (1): V02" in problems[0]
