"""Reading combinations of coefficients, such as "a = 2*b". Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Union

from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.settled import settles
from pylinreg.fitting.covariance import Claim
from pylinreg.fitting.fit import Fit
from pylinreg.support.by_name import position_of
from pylinreg.support.design import row_labels
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.kinds import Numbers, Scalar
from pylinreg.support.values import (
    Number,
    as_tuple,
    check_number,
    check_numbers,
    listing,
)

Combination = Union[str, Mapping[str, Scalar], Numbers]
Factors = dict[str, Number]  # by coefficient, with any constant under CONSTANT
CONSTANT = "\0"
_NUMBER = r"(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?(?![\d.])"
_WORD = r"\w(?:[\w.:^]|\[[^][]*]|\([^()]*\))*"  # a wrong name, for the message


def read_claims(fit: Fit, claims: Combination | Iterable[Combination]) -> list[Factors]:
    """Each claim as factors, which it says add up to 0. Text may hold several."""
    names = fit.encoder.coefficient_names
    if isinstance(claims, str):
        return _Reader(claims, names).claims()
    if isinstance(claims, Mapping):
        known = (names[position_of(str(name), names)] for name in claims)
        return [dict(zip(known, check_numbers(list(claims.values()), "a claim")))]
    parts, labels = as_tuple(claims, "a claim"), row_labels(claims)
    if isinstance(next(iter(labels), 0), str):  # a pandas Series, by name
        return read_claims(fit, dict(zip(labels, parts)))
    if parts and all(isinstance(part, Iterable) for part in parts):
        return [factors for part in parts for factors in read_claims(fit, part)]
    if len(parts) != len(fit.names):
        raise InputError(f"a claim needs a factor for each of {listing(fit.names)}")
    return [dict(zip(fit.names, check_numbers(parts, "a claim")))]


def combined(a: Factors, times: Number, b: Factors) -> Factors:
    """a + times × b."""
    return {**a, **{name: a.get(name, 0) + times * x for name, x in b.items()}}


def check_estimable(fit: Fit, factors: Factors, what: str) -> None:
    """Refuse a combination that depends on which collinear column was dropped."""
    row = (factors.get(name, 0) for name in fit.encoder.coefficient_names)
    if fit.dropped_columns and not settles(fit.solution, list(row)):
        raise SingularError(
            f"the data cannot settle {what}, because of an empty cell or collinear "
            f"columns ({listing(fit.dropped_columns)} had to be dropped); add rows "
            "that tell them apart, or take terms out of the model"
        )


def as_claim(factors: Factors, positions: Mapping[str, int]) -> Claim:
    """The factors of the coefficients that were kept, by their positions."""
    used = (name for name, x in factors.items() if x and name in positions)
    return {positions[name]: to_decimal(factors[name]) for name in used}


class _Reader:
    """Names such as log(x) or g[a-b] hold signs, so the longest that fits is taken."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text, self.names, self.depth = text, names, 0
        spelt = (name for name in sorted(names, key=len)[::-1] if name and name in text)
        whole = [re.escape(name) + r"(?![\w.:^(\[])" for name in spelt]
        others = ["`(?:[^`]|``)*`", _NUMBER, _WORD, "==", r"\S"]
        self.tokens = re.findall("|".join(whole + others), text)[::-1]

    def claims(self) -> list[Factors]:
        """Commas part the claims, and a = b = c is two."""
        found = []
        while True:
            sides = [self._sum()]
            while self._take("=", "=="):
                sides.append(self._sum())
            found += [combined(a, -1, b) for a, b in zip(sides, sides[1:])] or sides
            if not self.tokens:
                return found
            if not self._take(","):
                raise self._error(f"expected +, -, * or = before {self.tokens[-1]!r}")

    def _take(self, *signs: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in signs else ""

    def _sum(self) -> Factors:
        total = self._product()
        while sign := self._take("+", "-"):
            total = combined(total, int(sign + "1"), self._product())
        return total

    def _product(self) -> Factors:
        left = self._single()
        while sign := self._take("*", "/"):
            right = self._single()
            if sign == "*" and left.keys() == {CONSTANT}:
                left, right = right, left
            if right.keys() != {CONSTANT} or (sign == "/" and not right[CONSTANT]):
                raise self._error("multiply only by numbers, and never divide by 0")
            times = right[CONSTANT] if sign == "*" else 1 / Fraction(right[CONSTANT])
            left = combined({}, times, left)
            check_numbers(list(left.values()), "a factor")
        return left

    def _single(self) -> Factors:
        if self.depth > 40 or not self.tokens:
            problem = "it is nested too deeply" if self.tokens else "it ends early"
            raise self._error(problem)
        self.depth += 1
        if sign := self._take("+", "-"):
            value = combined({}, int(sign + "1"), self._single())
        elif self._take("("):
            value = self._sum()
            if not self._take(")"):
                raise self._error("a ( is not closed")
        else:
            value = self._word(self.tokens.pop())
        self.depth -= 1
        return value

    def _word(self, word: str) -> Factors:
        if re.fullmatch(_NUMBER, word):
            if word in self.names:
                raise self._error(
                    f"write `{word}` for the name, or {word}e0 for the number"
                )
            return {CONSTANT: check_number(Fraction(word), word)}
        if word not in self.names and word[0] == word[-1] == "`":
            word = word[1:-1].replace("``", "`")
        return {self.names[position_of(word, self.names)]: 1}

    def _error(self, problem: str) -> InputError:
        return InputError(f"cannot read {self.text[:200]!r}: {problem}")
