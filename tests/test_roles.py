"""What a table is about: its target, its counts, its identifiers and its gaps."""

import json
import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dtlearn
from dtlearn.data.catalogue import bundled_grid, catalogue
from dtlearn.data.reading.roles import guess_target
from dtlearn.lesson.file_format import load, save
from dtlearn.lesson.sources import open_content
from tests.helpers import bundled_path, run

pytestmark = pytest.mark.filterwarnings("ignore:No target was named")
COUNTS = "sky,go,count; sun,yes,40; sun,no,2; rain,yes,3; rain,no,35"
TICKETS = "ticket,sex,y; " + "; ".join(f"{7000 + n % 48}-B,{'mf'[n % 2]},{'YN'[n % 3 > 0]}" for n in range(60))


def read(text):
    return open_content("a.csv", text.replace("; ", "\n").encode()).data


@pytest.fixture
def saved(tmp_path):
    def write(text, name="a.csv"):
        (tmp_path / name).write_text(text.replace("; ", "\n"), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("class,cap,smell; bad,flat,sour; bad,bell,sour; ok,flat,none; ok,bell,sweet", "class"),
        ("type,cap,habitat; p,flat,wood; e,bell,lawn; e,flat,path; p,bell,wood", "type"),
        ("1 1 2 row_1; 1 2 1 row_2; 0 2 2 row_3; 0 1 1 row_4; 0 3 1 row_5", "X1"),
        ("Survived,class,port; 0,a,S; 1,b,C; 1,a,S; 0,b,Q", "Survived"),
        ("class,sex,bought; a,m,yes; a,f,no; b,m,no; b,f,yes", "bought"),
        ("x,y,colour; 1,1,red; 1,2,blue; 2,1,red; 2,2,blue", "colour"),
        ("legs,kind,name; 4,cat,Tom; 2,bird,Polly; 4,cat,Kit; 2,bird,Jay", "kind"),
        ("a,b,who; " + "; ".join(f"p,{'kl'[n % 2]},{name}" for n, name in enumerate("ABCDE")), "b"),
        ("类别,颜色,形状; 甲,红,圆; 乙,绿,方; 甲,红,方", "类别"),
        ("temp,sky,count; 9.5,sun,40; 3.5,sun,2; 7.1,rain,3; 2.2,rain,35", "count"),
        (COUNTS, "go"),
        ("a,play,Remarks; p,yes,checked; q,no,checked", "play"),
        ("play,wind,sky; yes,low,sun; no,low,rain; yes,high,fog", "play"),
        ("编号,天气,是否出门,人数; 1,晴,是,4; 2,晴,否,9; 3,雨,是,7; 4,雨,否,2", "是否出门"),
    ],
)
def test_the_target_is_guessed_and_named(text, target):
    data = read(text)
    assert data.table.target.name == target and f"“{target}” is predicted" in data.describe_target()


@pytest.mark.parametrize("name", catalogue())
def test_a_bundled_tables_target_is_its_last_column(name):
    assert guess_target(bundled_grid(name)) == bundled_grid(name).names[-1]


def test_every_interface_says_what_it_guessed(saved):
    path = saved("class,cap,smell; bad,flat,sour; bad,bell,sour; ok,flat,none; ok,bell,sweet")
    with pytest.warns(UserWarning, match="“class” is predicted. Other likely targets: smell"):
        dtlearn.fit(path)
    assert "“class” is predicted" in run("fit", path).stderr
    assert not dtlearn.fit(path, target="CLASS").notes
    with pytest.raises(dtlearn.InputError, match="column of classes: diagnosis"):
        dtlearn.fit(saved("id,diagnosis,radius,texture; 1,M,17.2,0.11; 2,B,11.4,0.07; 3,M,19.1,0.09; 4,B,12.3,0.08"))
    with pytest.raises(dtlearn.InputError, match="heart"):
        dtlearn.fit("diabetes")
    with pytest.raises(dtlearn.InputError):
        dtlearn.fit(pd.DataFrame())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (TICKETS, "ticket"),
        ("1,0.7,Y; 2,0.2,Y; 3,0.6,Y; 4,0.8,Y; 5,0.1,N; 6,0.3,N; 7,0.2,N; 8,0.65,N", "X1"),
        ("Day,wind,y; 1,low,N; 2,high,N; 8,low,N; 9,low,Y; 11,high,Y", "Day"),
        ("编号,色泽,好瓜; 1,绿,是; 2,黑,是; ,绿,否; 4,白,否; 5,黑,是", "编号"),
    ],
)
def test_identifiers_are_left_out_with_a_note(text, name):
    table = read(text).table
    assert table.left_out == (name,) and any(name in str(note) and "left out" in str(note) for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("125K 100K 70K 1.2万", "125000 100000 70000 12000"),
        ("00120 00080 00300 00450 00100 00520", "120 80 300 450 100 520"),
        ("007 008 007 008", "007 008 007 008"),
        ("123456789012345678 123456789012345679", "123456789012345678 123456789012345679"),
        ("a NA b nan N/A", "a ? b ? ?"),
        ("YES NO NA", "YES NO ?"),
        ("EU NA AS", "EU NA AS"),
        ("None soy", "None soy"),
    ],
)
def test_cells(cells, expected):
    table = read("a,y; " + "; ".join(f"{cell},{'kl'[n % 2]}" for n, cell in enumerate(cells.split()))).table
    assert [table.attributes[0].text(cell) for cell in table.matrix[0]] == expected.split()


def test_long_whole_numbers_in_a_frame_stay_apart():
    table = pd.DataFrame({"a": [123456789012345678, 123456789012345679], "y": ["k", "l"]})
    assert list(dtlearn.fit(table).predict(table)) == ["k", "l"]


def test_only_short_runs_are_codes(saved):
    assert dtlearn.fit(saved("t,y; 2,cold; 4,cold; 8,hot; 10,hot")).predict(pd.DataFrame({"t": [9]}))[0] == "hot"
    assert "Read as codes" in dtlearn.fit(saved("t,y; 1,cold; 2,cold; 3,hot; 1,cold")).notes[0]


def test_a_row_without_a_target_makes_no_branch():
    assert read("sky,wind,y; sun,low,k; total,,; rain,low,l; sun,high,k").table.attributes[0].labels == ("sun", "rain")


@given(st.integers(0, 10**6))
def test_a_frequency_table_is_the_table_written_out(seed):
    dice = random.Random(seed)
    lines = [(a, b, y, dice.randint(1, 9)) for a in "pq" for b in "rst" for y in ("yes", "no")]
    short = pd.DataFrame(lines, columns=["a", "b", "y", "count"])
    full = short.loc[short.index.repeat(short["count"])].drop(columns="count")
    first, second = (dtlearn.fit(table, algorithm="c45", prune="ebp") for table in (short, full))
    assert first.to_dict() == second.to_dict()
    assert first.evaluate("kfold") == second.evaluate("kfold")


def test_other_columns_keep_their_roles(saved):
    assert len(read("N,a,y; 1,p,k; 2,p,l; 3,q,k; 4,q,l").table) == 4
    table = pd.DataFrame({"a": list("pqpq"), "label": list("kkll"), "amount": [1.5, 2, 3, 4]})
    assert dtlearn.fit(table, algorithm="cart", task="regression").to_dict()["target"] == "amount"
    table = pd.DataFrame({"animal": pd.Categorical([f"{n}th kind" for n in range(40)]), "a": "p", "y": ["k", "l"] * 20})
    assert dtlearn.fit(table).lesson.data.table.left_out == ("animal",)


def test_the_count_column_can_be_named_or_refused(saved):
    assert dtlearn.fit(saved(COUNTS)).to_dict()["nodes"][1]["counts"] == {"yes": 40, "no": 2}
    named = run("fit", saved(COUNTS.replace("count", "times")), "--weight", "times", "--json")
    assert json.loads(named.stdout)["rows"] == 80
    assert dtlearn.fit(saved(COUNTS), target="go", include=["count"]).to_dict()["rows"] == 4
    assert len(load(save(dtlearn.fit(saved(COUNTS)).lesson)).data.table) == 80
    with pytest.raises(dtlearn.InputError, match="Row 3"):
        dtlearn.fit(saved(COUNTS.replace(",2", ",-2")), weight="count")


@pytest.mark.parametrize(
    ("text", "positive"), [("a,y; p,Yes; q,No; p,Yes", "Yes"), ("a,y; p,stay; q,go; p,stay", "go")]
)
def test_the_positive_class_means_yes_or_is_the_rarer(text, positive):
    table = read(text).table
    assert table.classes[table.positive] == positive


@pytest.mark.parametrize(
    ("text", "rules"),
    [  # as release 0.1.0 prints them
        ("t,y; 2,cold; 4,hot; 2,cold", ["IF t = 2 THEN y = cold", "IF t = 4 THEN y = hot"]),
        ("t,y; 2.0,cold; 4.0,hot; 2.0,cold", ["IF t = 2 THEN y = cold", "IF t = 4 THEN y = hot"]),
        ("k,y; a,Y; b,?; c,N; a,Y", ["IF k = a THEN y = Y", "IF k = b THEN y = Y", "IF k = c THEN y = N"]),
        ("k,y; a,Y; NA,N; a,Y", ["IF k = a THEN y = Y", "IF k = NA THEN y = N"]),
        ("pay,y; 5K,Y; 9K,N; 5K,Y", ["IF pay = 5K THEN y = Y", "IF pay = 9K THEN y = N"]),
        ("class,k,z; a,p,Y; b,p,N; a,p,Y", ["IF class = a THEN z = Y", "IF class = b THEN z = N"]),
        (
            "Day,wind,y; 1,low,N; 2,low,N; 3,low,N; 8,low,Y; 9,low,Y; 11,low,Y",
            ["IF Day <= 5.5 THEN y = N", "IF Day > 5.5 THEN y = Y"],
        ),
        ("sky,count,go; sun,1,yes; rain,1,no", ["IF sky = sun THEN go = yes", "IF sky = rain THEN go = no"]),
    ],
)
def test_a_lesson_of_version_1_keeps_the_guesses_of_its_time(saved, text, rules):
    columns, *rows = (line.split(",") for line in text.split("; "))
    old = {"format": "dtlearn lesson", "version": 1, "name": "a", "table": {"columns": columns, "rows": rows}}
    path = saved("", "old.json")
    path.write_text(json.dumps(old), encoding="utf-8")
    assert dtlearn.fit(path).rules() == rules
    path.write_bytes(save(load(path.read_bytes())))
    assert dtlearn.fit(path).rules() == rules


def test_heart_overfits_as_the_prune_page_says():
    whole, pruned = (dtlearn.fit(bundled_path("heart"), algorithm="cart", prune=prune) for prune in ("none", "ccp"))
    assert len(whole.rules()) > 5 * len(pruned.rules())


def test_the_working_lists_a_frequency_table_by_its_lines(saved):
    rows = dtlearn.fit(saved(COUNTS)).lesson.growing().step(0).rows[0].rows
    assert [row.cells[:2] for row in rows] == [["1", "40"], ["2", "2"], ["3", "3"], ["4", "35"]]
