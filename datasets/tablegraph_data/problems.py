"""What is wrong with a piece of data, in the one form that `check` and training both report."""

from __future__ import annotations

from dataclasses import dataclass

from tablegraph_data.errors import InputError

MAX_PROBLEMS_IN_MESSAGE = 5


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in one field, with its remedy."""

    origin: str  # file and record
    field: str
    expected: str
    found: str
    remedy: str
    repaired: bool = False  # the example can be used all the same

    def __str__(self) -> str:
        return f"{self.origin}: {self.field}: expected {self.expected}, found {self.found}.\n{self.remedy}"


@dataclass(frozen=True, slots=True)
class Move:
    """A word that followed a correction into another cell. That is no fault, but worth a look."""

    origin: str
    word: int  # its index
    text: str
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.origin}: words[{self.word}] {self.text!r}: from {self.source} to {self.target}."


class DataError(InputError):
    """Data that cannot be used, with every reason why."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MAX_PROBLEMS_IN_MESSAGE]]
        if (hidden := len(self.problems) - MAX_PROBLEMS_IN_MESSAGE) > 0:
            lines.append(f"`tablegraph check` lists {hidden:,} more.")
        return "\n".join(lines)


def require_repaired(problems: list[Problem]) -> None:
    """Raises DataError unless all are repaired, with those that are not in front."""
    if not all_repaired(problems):
        raise DataError(*sorted(problems, key=lambda problem: problem.repaired))


def all_repaired(problems: list[Problem]) -> bool:
    """Whether the example can still be used, and so is worth further checks."""
    return all(problem.repaired for problem in problems)


def unusable(origin: object, field: str, expected: str, found: str, remedy: str) -> DataError:
    """The error for a single problem."""
    return DataError(Problem(str(origin), field, expected, found, remedy))


def unreadable(path: object, error: OSError) -> Problem:
    """The problem of a file that the system would not open."""
    remedy = "Check that it is there and that you may read it."
    return Problem(str(error.filename or path), "file", "a readable file", repr(error.strerror), remedy)


def require_version(origin: str, found: object, newest: int) -> None:
    """Raises DataError for what a later release wrote."""
    if isinstance(found, int) and found > newest:
        raise unusable(origin, "version", f"at most {newest}", str(found), "Upgrade tablegraph to read this file.")
