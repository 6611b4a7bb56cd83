"""Reads version 1 of the format into exact numbers, and refuses whatever has another shape. No proof is judged here."""

import json
import re
import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from complexity.certificates.verifier.rules import INF, LOSSES, Exact

FORMAT = "treegame certificate"
VERSION = 1
MAX_BYTES = 32_000_000
MAX_DIGITS = 4000
MAX_ROUNDS = 10_000
MAX_CLAIMS = 16
MAX_WORK = 100_000_000
"""In the units of `work_of_a_move`."""

Shape: TypeAlias = Callable[[Any, str], Any]
"""Converts a piece of JSON, given where it is in the file."""

_NUMERAL = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}(/[1-9][0-9]{{0,{MAX_DIGITS - 1}}})?")


def parse(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        raw = json.loads(data, object_pairs_hook=_without_repeats, parse_int=_short_int)
        if not isinstance(raw, dict) or raw.get("format") != FORMAT:
            raise ValueError(f'it lacks "format": "{FORMAT}"')
        if (version := _integer(raw.get("version"), "version")) > VERSION:
            raise ValueError(f"it has version {version}, and this release reads up to {VERSION}. Upgrade treegame")
        document: dict[str, Any] = _DOCUMENT(raw, "")
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"it is not complete JSON, and may have been cut short ({error})") from None
    _check_sense(document["class"], document["claims"])
    return document


def work_of_a_move(rows: int) -> int:
    """Roughly the time that it takes to check one point in one state."""
    return rows + 50


def _check_sense(table: dict[str, Any], claims: list[dict[str, Any]]) -> None:
    rows, width = table["rows"], len(table["points"])
    _require(all(len(row) == width for row in rows), "each row needs one value for each point")
    _require(1 <= len(claims) <= MAX_CLAIMS, f"it needs from 1 to {MAX_CLAIMS} claims")
    values = {value for row in rows for value in row}
    for claim in claims:
        if claim["kind"] == "vc":
            _require(rows and len(values) <= 2, "VC dimension needs a class with at most two values")
            continue
        game, kind = claim["game"], claim["kind"]
        labels, n, errors, rule = game["labels"], game["n"], game["errors"], game["rule"]
        _require(labels[0] < labels[1], "the lower label must come first")
        _require(n is None or n <= MAX_ROUNDS, f"n is above the limit of {MAX_ROUNDS:,}")
        _require(rows or (kind == "verdict" and errors is None), "the class needs a row")
        _require(game["loss"] != "hinge" or labels == (-1, 1), "hinge loss needs the labels -1 and 1")
        is_betting = game["loss"] == "linear" and labels == (-1, 1)
        _require(game["max_bet"] is INF or (is_betting and game["max_bet"] >= 0), "max_bet is a limit for betting")
        if errors is None:
            _require(kind != "opt" and n is not None, "only a mistake game has opt, or unlimited rounds")
            _require(width or not n, "the game needs a point")
        else:
            _require(game["loss"] == "zero_one" and values <= set(labels), "a mistake game needs 0-1 loss on labels")
        _require(kind == "verdict" or not game["anytime"], "only a verdict can be anytime")
        is_plain_betting = is_betting and game["max_bet"] is INF and rule is None
        _require(kind != "rademacher" or is_plain_betting, "Rademacher complexity needs the plain betting game")
        _require(rule is None or rule, "the rule needs a state")
        for moves in rule or ():
            _require(len({x for x, _, _ in moves if x < width}) == len(moves), "the rule repeats or invents a point")
            _require(all(move[1:] != (None, None) for move in moves), "the rule allows a point with no label")
            _require(all(s is None or s < len(rule) for move in moves for s in move[1:]), "the rule lacks a state")
    moves = sum(len(claim.get("learner", ())) * width + 2 * len(claim.get("adversary", ())) for claim in claims)
    _require(moves * work_of_a_move(len(rows)) <= 2 * MAX_WORK, f"its {moves:,} moves are too many to check")


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def _expect(holds: object, where: str, wanted: str, found: Any) -> None:
    if not holds:
        raise ValueError(f"{where.lstrip('.') or 'the file'} must be {wanted}, not {reprlib.repr(found)}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader might see the first of two equal keys, and the verifier the second."""
    _require(len(dict(pairs)) == len(pairs), "an object has the same key twice")
    return dict(pairs)


def _short_int(text: str) -> int:
    _require(len(text) <= MAX_DIGITS, f"a number has more than {MAX_DIGITS:,} digits")
    return int(text)


def _of_type(kind: type, wanted: str) -> Shape:
    def shape(found: Any, where: str) -> Any:
        _expect(type(found) is kind, where, wanted, found)
        return found

    return shape


_integer, _flag, _text = _of_type(int, "an integer"), _of_type(bool, "true or false"), _of_type(str, "text")
_array = _of_type(list, "a list")


def _count(found: Any, where: str) -> Any:
    _expect(_integer(found, where) >= 0, where, "at least 0", found)
    return found


def _number(found: Any, where: str) -> Exact:
    if type(found) is int:
        return found
    _expect(type(found) is str and _NUMERAL.fullmatch(found), where, 'an integer or a fraction such as "3/4"', found)
    number = Fraction(found)
    return number.numerator if number.denominator == 1 else number


def _number_or_inf(found: Any, where: str) -> Exact:
    return INF if found == "inf" else _number(found, where)


def _point(found: Any, where: str) -> Any:
    if isinstance(found, dict):
        return _record(fraction=_number)(found, where)["fraction"]
    return _list(_point)(found, where) if isinstance(found, list) else found


def _one_of(*choices: Any) -> Shape:
    def shape(found: Any, where: str) -> Any:
        _expect(found in choices, where, " or ".join(map(json.dumps, choices)), found)
        return found

    return shape


def _optional(shape: Shape) -> Shape:
    return lambda found, where: None if found is None else shape(found, where)


def _list(item: Shape) -> Shape:
    return lambda found, where: tuple(item(part, f"{where}[{i}]") for i, part in enumerate(_array(found, where)))


def _tuple(*items: Shape) -> Shape:
    def shape(found: Any, where: str) -> Any:
        _expect(len(_array(found, where)) == len(items), where, f"a list of {len(items)}", found)
        return tuple(item(part, where) for item, part in zip(items, found, strict=True))

    return shape


def _record(**fields: Shape) -> Shape:
    def shape(found: Any, where: str) -> Any:
        keys = list(found) if isinstance(found, dict) else [None]
        _expect(set(keys) == set(fields), where, f"an object with exactly the keys {', '.join(fields)}", found)
        return {name: field(found[name], f"{where}.{name}") for name, field in fields.items()}

    return shape


def _by_kind(**kinds: dict[str, Shape]) -> Shape:
    def shape(found: Any, where: str) -> Any:
        kind = _one_of(*kinds)(_of_type(dict, "an object")(found, where).get("kind"), f"{where}.kind")
        return _record(kind=_text, **kinds[kind])(found, where)

    return shape


_index = _optional(_integer)
_GAME = _record(
    loss=_one_of(*LOSSES),
    labels=_tuple(_number, _number),
    n=_optional(_count),
    max_bet=_number_or_inf,
    errors=_optional(_count),
    randomized=_flag,
    anytime=_flag,
    rule=_optional(_list(_list(_tuple(_count, _optional(_count), _optional(_count))))),
)
_PHI = _by_kind(
    constant={"value": _number_or_inf},
    best_plus={"value": _number_or_inf},
    formula={"text": _text, "c": _optional(_number)},
    python={},
)
_ENDS = {"lower": _optional(_number), "upper": _optional(_number)}
_PROOF = {
    "game": _GAME,
    "as_regret": _flag,
    "sorted": _flag,
    "adversary": _list(_tuple(_integer, _index, _index)),
    "learner": _list(_tuple(_index, _index, _index, _number_or_inf)),
}
_CLAIM = _by_kind(
    rademacher=_ENDS | _PROOF,
    regret=_ENDS | _PROOF,
    opt=_ENDS | _PROOF,
    verdict={"verdict": _one_of("achievable", "unachievable"), "phi": _PHI, **_PROOF},
    vc={**_ENDS, "shattered": _list(_integer)},
)
_DOCUMENT = _record(
    format=_text,
    version=_one_of(VERSION),
    **{"class": _record(points=_list(_point), rows=_list(_list(_number)))},
    claims=_list(_CLAIM),
)
