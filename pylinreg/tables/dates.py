"""Dates as days since 1970-01-01.

03/04/2020 is in April in Paris and in March in Boston. So we start with every order of
day, month and year, and each date in the column strikes out those that it does not
fit. If the orders that are left disagree, we ask.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any

from pylinreg.support.errors import InputError
from pylinreg.support.values import is_missing
from pylinreg.tables.syntax import quoted

ORDERS = ("dmy", "mdy", "ymd")
_NAMES = "january february march april may june july august september october november"
_MONTHS = {
    name[:length]: month
    for month, name in enumerate([*_NAMES.split(), "december"], 1)
    for length in (3, 4, 9)
}
_TIME = re.compile(
    r"(?:t| +)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?"
    r"(?:z|utc|([-+])(\d\d):?(\d\d)?)?$"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def day_of(value: object, form: str) -> float | None:
    """A date's day, read in one of `ORDERS` or a strptime format; or else None."""
    if isinstance(value, float):  # 2020.1 could have been January or October
        return None if value % 1 else day_of(int(value), form)
    text = str(value).strip()
    try:
        iso = re.match(r"\d{4}-\d\d-\d\d", text) and not form.startswith("%Y")
        if "%" not in form or iso or not isinstance(value, (str, int)):
            moment = _read(text.lower(), form)
        else:
            moment = datetime.strptime(text, form)
        since = moment.replace(tzinfo=moment.tzinfo or timezone.utc) - _EPOCH
    except (ValueError, OverflowError, re.error):
        return None
    return since / timedelta(days=1)


def _read(text: str, order: str) -> datetime:
    time = _TIME.search(text[:80])
    day = _day(text[: time.start()] if time else text, order)
    if not time:
        return day
    hour, minute, second, half, sign, *zone = time.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "pm")
    ahead = (60 * int(zone[0]) + int(zone[1])) * (-1 if sign == "-" else 1)
    later = timedelta(minutes=-ahead, seconds=float(second))
    return day.replace(hour=hours, minute=int(minute)) + later


def _day(text: str, order: str) -> datetime:
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    fields = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    named = [field.isalpha() for field in fields]
    if len(fields[0]) == 4 and not named[0]:
        order = "ymd"
    elif len(fields[-1]) == 4 and (any(named) or len(fields) == 2):
        order = "mdy" if named[0] else "dmy"
    if len(fields) == 2 and 4 in map(len, filter(str.isdigit, fields)):
        order = order.replace("d", "")
    found = {"d": "1", **dict(zip(order, fields))}
    complete = len(fields) == len(order) and found.keys() == {*"dmy"}
    if not complete or len(found["y"]) not in (2, 4):
        raise ValueError
    year = int(found["y"])
    year += (len(found["y"]) == 2) * (2000 if year < 69 else 1900)
    return datetime(year, _MONTHS.get(found["m"]) or int(found["m"]), int(found["d"]))


def narrow(values: Iterable[Any], forms: Sequence[str]) -> tuple[tuple[str, ...], bool]:
    """The forms that fit all the dates among some values, and whether they disagree."""
    doubtful = []
    for text in dict.fromkeys(map(str, values)) if len(forms) > 1 else ():
        if len(forms) > 1 and not re.match(r"\d{4}", text):
            days = {form: day_of(text, form) for form in forms}
            forms = [form for form in forms if days[form] is not None] or forms
            doubtful.append(days)
    return tuple(forms), any(len({days[f] for f in forms}) > 1 for days in doubtful)


def as_days(
    values: Sequence[Any], name: str, forms: Sequence[str], place: Callable[[int], str]
) -> list[float | None]:
    """Each date's day, or None where it is missing."""
    forms, doubt = narrow(values, forms)
    texts = list(map(str, values))
    days: dict[str, float | None] = dict.fromkeys(texts)
    for text, value in dict(zip(texts, values)).items():
        if is_missing(value) or not text.strip():
            continue
        days[text], *others = {day_of(value, f) for f in forms[: None if doubt else 1]}
        if days[text] is None or others:
            swapped = "could have its day and month either way round"
            problem = swapped if others else "is not a date"
            problem += f" in the form {forms[0]!r}" * (len(forms) == 1)
            calls = [f'days({quoted(name)}, "%{x}/%Y")' for x in ("d/%m", "m/%d")]
            cure = f"give the format, as in {' or '.join(calls)}"
            if isinstance(value, float):
                cure = f'give dates or text; from a file, with text=["{name}"]'
            where = f"{text[:40]!r} in column {name!r}, {place(texts.index(text))}"
            raise InputError(f"{where}, {problem}; {cure}")
    return list(map(days.get, texts))
