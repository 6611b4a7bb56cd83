"""The CLASS argument: a family or a file."""

import argparse
import inspect
from pathlib import Path

from adversary.cli.output import tell
from complexity import FunctionClass, families, read_class
from complexity.common.numbers import parse_number
from complexity.common.wording import brief

FAMILIES = {name: getattr(families, name) for name in families.__all__ if name != "halfspaces"}
_FILE_OPTIONS = ("drop", "missing", "transpose", "header", "names")


def add_class(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="CLASS", help=f"a CSV or TSV file with a row for each function, or {_usage()}"
    )
    group = parser.add_argument_group("reading a file")
    yes_or_no = argparse.BooleanOptionalAction
    group.add_argument("--drop", action="append", metavar="COLUMN", help="leave out this column; may be repeated")
    group.add_argument("--missing", metavar="drop|VALUE", help="skip rows with an empty cell, or fill in this value")
    group.add_argument("--transpose", action="store_true", default=None, help="each column is a function")
    group.add_argument("--header", action=yes_or_no, help="whether the first row is a header, where that is unclear")
    group.add_argument("--names", action=yes_or_no, help="whether the first column holds names, where that is unclear")


def class_from(options: argparse.Namespace) -> FunctionClass:
    given = {name: value for name in _FILE_OPTIONS if (value := getattr(options, name)) is not None}
    name, _, size = options.source.partition(":")
    if name in FAMILIES:
        if given:
            raise ValueError(f"--{next(iter(given))} is for files, and {name} is a family. For a file, write ./{name}.")
        F = _family(name, size)
    elif Path(options.source).suffix or Path(options.source).exists():
        F = read_class(options.source, **given)
    else:
        raise ValueError(f"{brief(options.source)} is neither a file nor a family. The families are {_usage()}.")
    tell(f"Class: {F}.")
    return F


def _family(name: str, size: str) -> FunctionClass:
    sizes = [parse_number(size)] if size else []
    if None in sizes or len(sizes) != len(_sizes_of(name)):
        raise ValueError(f"Write this family as {_usage(name)}" + ", with a whole number" * bool(_sizes_of(name)) + ".")
    return FAMILIES[name](*sizes)  # type: ignore[no-any-return]


def _sizes_of(name: str) -> list[str]:
    return [p.name for p in inspect.signature(FAMILIES[name]).parameters.values() if p.default is p.empty]


def _usage(*names: str) -> str:
    return ", ".join(":".join([name, *_sizes_of(name)]) for name in names or FAMILIES)
