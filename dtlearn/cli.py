"""The command line. Results go to standard output and notes to standard error; bad input exits with 2."""

import csv
import inspect
import io
import json
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from dtlearn.api import Model, make_lesson, make_plan, working_lines
from dtlearn.data.catalogue import HOME, catalogue
from dtlearn.data.reading.files import read_path
from dtlearn.explain.diagram import outline
from dtlearn.explain.settings import which_tree
from dtlearn.i18n import LANGUAGES, InputError, _, language, listed, speaking, system_language
from dtlearn.learning.learn import needs_validation
from dtlearn.learning.presets import EXPLORING, PRESETS
from dtlearn.lesson.lesson import Lesson
from dtlearn.lesson.sources import open_rows
from dtlearn.notation.document import Details
from dtlearn.pruning import PRUNERS
from dtlearn.render.terminal import lines, printable
from dtlearn.support import progress

language.set(system_language())  # now, as the commands' help is worded when they are defined
app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help=_("Decision trees, step by step. With no command, starts the app."),
)
Lang = Annotated[str | None, Option(help=" | ".join(LANGUAGES) + ". " + _("The default follows the system."))]
Json = Annotated[bool, Option("--json", help=_("Print JSON."))]
Depth = Annotated[int | None, Option(min=0, help=_("Show the working only down to this depth."))]
Output = Annotated[Path | None, Option("-o", "--output", help=_("Write a .csv or .xlsx file instead of printing."))]
Sheet = Annotated[str | None, Option(help=_("The sheet of that file, if it is a workbook."))]
Positive = Annotated[
    str | None, Option(help=_("The positive class. The default is the one that means yes, or else the rarest."))
]
LISTS = ("attribute_order", "validation_rows", "include", "exclude", "unknown_markers")


def say(text: Iterable[str]) -> None:
    sys.stdout.writelines(printable(line) + "\n" for line in text)


def note(text: object) -> None:
    print(printable(str(text)), file=sys.stderr)


def _setting(pair: str) -> tuple[str, Any]:
    name, _equals, text = pair.partition("=")
    name = name.strip().replace("-", "_")
    if name in LISTS and not text.startswith("["):
        return name, [item.strip() for item in text.split(",") if item.strip()]
    try:
        return name, json.loads(text) if text.startswith(("[", "{", "null")) else text
    except ValueError:
        raise InputError(_("The value of {name} is not valid JSON.", name=name)) from None


def _lesson(
    data: Annotated[str, Argument(help=_("A file, a saved lesson or the name of a bundled table."))],
    algorithm: Annotated[
        str | None, Option(help=" | ".join(PRESETS) + ". " + _("The default is id3, or for explore cart-small."))
    ] = None,
    target: Annotated[
        str | None, Option(help=_("The column to predict. The default is a guess, mostly the last."))
    ] = None,
    weight: Annotated[str | None, Option(help=_("The column that says how many rows each line stands for."))] = None,
    prune: Annotated[str | None, Option(help=" | ".join(PRUNERS))] = None,
    validation: Annotated[str | None, Option(metavar="FILE", help=_("Validation rows for pruning."))] = None,
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help=_("Any other setting."))] = None,
    lang: Lang = None,
) -> Lesson:
    options = dict(map(_setting, settings or [])) | {
        name: value for name, value in (("prune", prune), ("weight", weight)) if value
    }
    target, algorithm = options.pop("target", target), options.pop("algorithm", algorithm)
    validation = options.pop("validation", validation)
    options.pop("data", None)
    lesson = make_lesson(data, target, algorithm, validation, **options)
    for guess in lesson.guesses:
        note(guess)
    if validation and not needs_validation(lesson.recipe):
        note(
            _(
                "The validation rows are not used: only these pruning methods need them: {methods}.",
                methods=listed(key for key, pruner in PRUNERS.items() if pruner.needs_validation),
            )
        )
    return lesson


def tree_command(summary: str, algorithm: str | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda command: app.command(help=summary)(_with_lesson(command, algorithm))


def _with_lesson(command: Callable[..., None], algorithm: str | None) -> Callable[..., None]:
    """Give a command DATA and the options that every command that grows a tree has, as its `lesson`."""
    shared, particular = inspect.signature(_lesson).parameters, list(inspect.signature(command).parameters.values())[1:]

    @wraps(command)
    def run(**given: Any) -> None:
        given["algorithm"] = given["algorithm"] or algorithm
        with speaking(given["lang"]):
            command(_lesson(**{name: given.pop(name) for name in shared}), **given)

    first, *options = shared.values()
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in (first, *particular, *options)
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        serve()


@app.command(help=_("Start the app."))
def serve(
    host: Annotated[str, Option(help=_("0.0.0.0 opens the app to the network."))] = "127.0.0.1",
    port: Annotated[int | None, Option(min=1, max=65535, help=_("The default is 8501, or the next free one."))] = None,
    headless: Annotated[bool, Option("--headless", help=_("Don't open a browser."))] = False,
) -> None:
    import runpy

    # Our own settings are repeated here, so that nothing in the environment can loosen them.
    names = ("localhost", "127.0.0.1", host) if host in ("localhost", "::1") or host.startswith("127.") else ("*",)
    sys.argv = [
        "streamlit",
        "run",
        str(HOME / "app.py"),
        f"--server.address={host}",
        "--browser.gatherUsageStats=false",
        *(f"--server.allowedHosts={name}" for name in names),
        *([f"--server.port={port}"] if port else []),
        *(["--server.headless=true"] if headless else []),
    ]
    runpy.run_module("streamlit", run_name="__main__", alter_sys=False)


@app.command(help=_("List the bundled tables."))
def tables(lang: Lang = None) -> None:
    with speaking(lang):
        say(f"{name:28}{dataset.title}" for name, dataset in catalogue().items())


@tree_command(_("Print the tree and its rules."))
def fit(lesson: Lesson, as_json: Json = False) -> None:
    model = Model(lesson, language.get())
    if as_json:
        print(json.dumps(model.to_dict(), ensure_ascii=False))
        return
    if lesson.fit.verdicts:
        note(which_tree(lesson.fit))
    say([*([f"[{' : '.join(model.classes)}]"] if len(model.classes) else []), *outline(model.tree), "", *model.rules()])


@tree_command(_("Find a small tree worth showing, and say how good it is."), EXPLORING)
def explore(
    lesson: Lesson,
    output: Annotated[Path | None, Option("-o", "--output", help=_("Write a summary: html, png, svg or pdf."))] = None,
    as_json: Json = False,
) -> None:
    from dtlearn.explain.exploring import exploration_dict, summary_blocks

    found = lesson.explore()
    if output:
        from dtlearn.export.files import check_not_an_input, write_files
        from dtlearn.export.summary import write_summary

        check_not_an_input(output, lesson.paths)
        write_files(output.parent, {output.name: write_summary(found, lesson.data.title, output.suffix[1:].lower())})
    if as_json:
        print(json.dumps(exploration_dict(found), ensure_ascii=False))
    elif not output:
        say(lines(block for block in summary_blocks(found) if not isinstance(block, Details)))


@tree_command(_("Print the full working."))
def explain(lesson: Lesson, depth: Depth = None) -> None:
    say(working_lines(lesson, depth))


@tree_command(_("Print NEW as CSV with a prediction column."))
def predict(
    lesson: Lesson,
    new: Annotated[str, Argument(help=_("The rows to predict."))],
    sheet: Sheet = None,
    shares: Annotated[bool, Option("--shares", help=_("Add a column for each class's share."))] = False,
    output: Output = None,
) -> None:
    from dtlearn.export.files import check_not_an_input, write_files
    from dtlearn.export.spreadsheet import table_bytes, with_predictions

    votes, notes = lesson.predict(grid := open_rows(new, lesson.data, sheet))
    for remark in notes:
        note(remark)
    rows = with_predictions(grid, lesson.fit.tree, votes, shares)
    if output:
        check_not_an_input(output, [*lesson.paths, new])
        write_files(output.parent, {output.name: table_bytes(list(rows), output.suffix)})
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


@tree_command(_("Print how the tree does on rows that it has not seen."))
def evaluate(
    lesson: Lesson,
    method: Annotated[str | None, Option(help=_("holdout, kfold or loo. The default suits the table's size."))] = None,
    test: Annotated[str | None, Option(metavar="FILE", help=_("Test on this file instead."))] = None,
    sheet: Sheet = None,
    positive: Positive = None,
    folds: int = 10,
    seed: int | None = None,
    beta: Annotated[float, Option(help=_("The F-measure's beta."))] = 1.0,
    as_json: Json = False,
) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from dtlearn.explain.evaluation.results import evaluation_blocks, evaluation_dict, why_default

    if method and test:
        note(_("With a test file, --method is not used."))
    if not (method or test):
        note(why_default(len(lesson.data.table)))
    rows = None if test is None else open_rows(test, lesson.data, sheet)
    for guess in rows.notes if rows else ():
        note(guess)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(_("Evaluating"), total=1)
        with progress.watching(lambda done: bar.update(task, completed=done)):
            seeded = lesson if seed is None else lesson.adjusted(seed=seed)
            result = seeded.evaluate(make_plan(method, {"folds": folds, "beta": beta}), rows)
    say(
        [json.dumps(evaluation_dict(result), ensure_ascii=False)]
        if as_json
        else lines(evaluation_blocks(result, positive))
    )


@tree_command(_("Write the format that the output's extension names."))
def export(
    lesson: Lesson,
    output: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            help=_(
                "The extension is one of html, docx, pptx, tex, md, svg, png, pdf, dot, py, c, java, sql, csv and json."
            ),
        ),
    ],
    parts: Annotated[str | None, Option(help=_("Some of data,growing,pruning,evaluation,rules."))] = None,
    depth: Depth = None,
    positive: Positive = None,
) -> None:
    from dtlearn.export.files import write_export

    for path in write_export(lesson, output, parts.split(",") if parts else None, depth, positive):
        note(_("Wrote {path}", path=path))


@app.command(help=_("Make homework: a different small table for each student, and the keys."))
def exercise(
    output: Annotated[Path, Option("-o", "--output", help=_("A new or empty folder."))],
    seed: int = 0,
    count: int = 1,
    algorithm: str = "id3",
    rows: Annotated[str, Option(help=_("A number or a range."))] = "10-16",
    leaves: Annotated[str, Option(help=_("A number or a range."))] = "4-12",
    numeric: Annotated[bool, Option("--numeric", help=_("One column is numeric."))] = False,
    unknown: Annotated[bool, Option("--unknown", help=_("One value is unknown."))] = False,
    disagree: Annotated[bool, Option("--disagree", help=_("ID3 and C4.5 grow different trees."))] = False,
    pruning: Annotated[bool, Option("--pruning", help=_("Pessimistic pruning changes the tree."))] = False,
    lang: Lang = None,
) -> None:
    from dtlearn.export.files import write_files
    from dtlearn.homework.exercises import Request
    from dtlearn.homework.handouts import homework_files
    from dtlearn.support.options import validate_options

    with speaking(lang):
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise InputError(
                _("“{path}” is not empty. Choose a new folder, so that no earlier keys are lost.", path=output)
            )
        spans = {name: (text.split("-")[0], text.split("-")[-1]) for name, text in (("rows", rows), ("leaves", leaves))}
        request = validate_options(
            Request(),
            {
                "seed": seed,
                "count": count,
                "algorithm": algorithm,
                "numeric": numeric,
                "unknown": unknown,
                "disagree": disagree,
                "pruning": pruning,
                **spans,
            },
        )
        write_files(output, homework_files(request))
        note(_("Hand out {handout}. Keep {keys} to yourself.", handout=output / "handout", keys=output / "keys"))


@app.command(help=_("Mark returned sheets into one table."))
def grade(
    sheets: Annotated[Path, Argument(exists=True, help=_("The folder of returned answer sheets."))],
    keys: Annotated[
        Path, Option(exists=True, file_okay=False, help=_("The folder that `exercise` wrote, or its keys."))
    ],
    output: Output = None,
    lang: Lang = None,
) -> None:
    from dtlearn.export.files import write_files
    from dtlearn.export.spreadsheet import csv_bytes, table_bytes
    from dtlearn.homework.archives import folder_files
    from dtlearn.homework.grading import is_marks_table, marks_table

    with speaking(lang):
        inputs = [path.resolve() for path in (sheets, keys)]
        is_input = output and output.is_file() and any(map(output.resolve().is_relative_to, inputs))
        if output and is_input and not is_marks_table(read_path(output)):
            raise InputError(_("“{path}” is one of the inputs. Choose another name for the export.", path=output))
        table, problems = marks_table(folder_files(sheets), folder_files(keys))
        for problem in problems:
            note(problem)
        if output:
            write_files(output.parent, {output.name: table_bytes(table, output.suffix)})
        else:
            say(csv_bytes(table).decode("utf-8-sig").splitlines())


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="dtlearn")
    except InputError as error:
        note(error)
        sys.exit(2)
