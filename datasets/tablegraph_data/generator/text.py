"""Phrases, sentences and the non-numeric kinds of column."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import lowered, raised
from tablegraph_data.generator.vocabulary import Topic

Column = Callable[[], str]  # each call gives the next cell's text

BULLETS = ("•", "•", "•", "–", "-", "▪", "o", "*")
_MINOR_WORDS = frozenset(vocabulary.LINKS)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def titled(text: str) -> str:
    return " ".join(word if word in _MINOR_WORDS else capitalised(word) for word in text.split(" "))


class Writer:
    """Writes one table's text, on one topic and with consistent habits."""

    def __init__(self, dice: Dice, topic: Topic) -> None:
        self.dice, self.topic = dice, topic
        self.case: Callable[[str], str] = dice.pick((capitalised,) * 14 + (titled,) * 4 + (str.upper, str))
        self.head_case: Callable[[str], str] = dice.pick((capitalised,) * 5 + (titled,) * 4 + (str.upper,))
        self.footnote_share = dice.pick((0, 0, 0, 0.05, 0.15))
        self.footnotes = dice.pick(
            ([raised(mark) for mark in "abc"], [raised(mark) for mark in "123"], ["*", "**", "†"])
            + ([" (1)", " (2)", "(a)"], [raised("(1)"), " " + raised("(2)")], [" 1/", " 2/"], ["[1]", "[12]"])
        )

    def words(self, length: int) -> str:
        """A noun phrase of about `length` words, in lower case."""
        dice, topic, words = self.dice, self.topic, []
        while length > 0:
            size = min(length, dice.pick((1, 2, 2, 3)))
            if size > 1:
                words.append(dice.pick(topic.adjectives if size > 2 or dice.chance(0.7) else topic.nouns))
            if size > 2:
                words.append(dice.pick(topic.nouns))
            words.append(dice.pick(topic.nouns))
            length -= size + 1
            if length > 0:
                if dice.chance(0.15):
                    words[-1] += ","
                else:
                    words.append(dice.pick(vocabulary.LINKS))
                if length < 3 and dice.chance(0.1):  # so that not every wrapped line starts in lower case
                    words.append(dice.pick((dice.pick(vocabulary.PLACES), self.date(0), f"({self.words(2)})")))
                    break
        return " ".join(words)

    def noted(self, text: str) -> str:
        return text + self.dice.pick(self.footnotes) if self.dice.chance(self.footnote_share) else text

    def label(self, length: int) -> str:
        return self.noted(self.case(self.words(length)))

    def head(self, longest: int) -> str:
        dice = self.dice
        if dice.chance(0.8 if longest < 2 else 0.3):
            return self.noted(dice.pick(self.topic.heads))
        text = self.head_case(self.words(dice.between(1, longest)))
        unit = dice.pick(self.topic.units)
        if longest > 1 and dice.chance(0.06):
            text += dice.pick((":\n", "\n", " /\n")) + dice.pick((self.date(0), self.head_case(self.words(2))))
        if len(unit) < 15 and dice.chance(0.25):
            text += dice.pick(" \n") + unit
        return self.noted(text)

    def sentence(self, length: int) -> str:
        dice = self.dice
        if length < 6:
            return capitalised(self.words(length))
        subject = dice.between(1, min(5, length - 4))
        rest = f"{dice.pick(vocabulary.ARTICLES)} {self.words(length - subject - 2)}"
        return capitalised(f"{self.words(subject)} {dice.pick(vocabulary.VERBS)} {rest}")

    def date(self, form: int) -> str:
        dice = self.dice
        day, month, year = dice.between(1, 31), dice.between(1, 12), dice.between(1975, 2030)
        name = vocabulary.MONTHS[month - 1]
        forms: tuple[str, ...]
        forms = ("{n} {d}, {y}", "{d} {n} {y}", "{d:02}/{m:02}/{y}", "{y}-{m:02}-{d:02}", "{n:.3} {y}", "{d}.{m}.{y}")
        forms += ("{n:.3} {d}", "{d} {n:.3} {y}")
        return forms[form].format(n=name, d=day, m=month, y=year)

    def sparse(self, column: Column, share: float) -> Column:
        """`column`, with only `share` of its cells filled."""
        return lambda: column() if self.dice.chance(share) else ""

    def stacks(self) -> Column:
        """Cells of several lines, each of another kind, such as an address or a date over a time."""
        dice = self.dice

        def street() -> str:
            return f"{dice.between(1, 999)} {dice.pick(vocabulary.SURNAMES)} {dice.pick(('Street', 'St.', 'Ave.'))}"

        def town() -> str:
            return f"{dice.pick(vocabulary.PLACES)} {dice.between(10000, 99999)}"

        def time() -> str:
            return f"{dice.between(0, 23):02}:{dice.between(0, 11) * 5:02}"

        def name() -> str:
            return self.label(dice.between(1, 3))

        codes, dates = self.codes(), self.dates()
        kinds: tuple[tuple[Column, ...], ...] = (
            *((street, town), (name, street, town), (dates, time), (time, self.places()), (name, codes), (codes, name)),
            *((name, lambda: f"({self.words(1)})"), (name, name, name), (codes, codes), (self.people(), name)),
        )
        lines, whole_share = dice.pick(kinds), dice.pick((1, 1, 0.5))
        return lambda: "\n".join(line() for line in (lines if dice.chance(whole_share) else lines[:-1]))

    def labels(self) -> Column:
        """Mostly short phrases, with some long enough to wrap."""
        lengths = self.dice.pick(((1, 1, 2), (1, 2, 2, 3), (1, 2, 2, 3, 3, 4, 7), (1, 2, 3, 4, 5, 6, 9), (3, 5, 8, 11)))
        return lambda: self.label(self.dice.pick(lengths))

    def measures(self) -> Column:
        dice = self.dice
        endings = (*(" " + unit for unit in vocabulary.SCIENCE.units), ", n (%)", ", mean (SD)", ", %", *[""] * 12)
        return lambda: self.label(dice.pick((1, 1, 2, 2, 3, 5))) + dice.pick(endings)

    def numbered_labels(self) -> Column:
        numbers, labels = count(1), self.labels()
        form = self.dice.pick(("{}. {}", "{}) {}", "({}) {}", "1.{} {}", "Q{}. {}", "Case {}: {}"))
        return lambda: form.format(next(numbers), labels())

    def prose(self) -> Column:
        dice = self.dice
        longest, stop = dice.pick((5, 8, 12, 16, 26)), dice.pick(("", "."))
        bullet = dice.pick(BULLETS) + " " if dice.chance(0.27) else ""
        counts = (1, 2, 2, 3, 4) if bullet else dice.pick(((1,), (1,), (1, 1, 1, 2), (1, 2, 3)))
        joint = "\n" if bullet or not stop or dice.chance(0.5) else " "
        longest = min(longest, 12) if len(counts) > 1 else longest
        return lambda: joint.join(
            bullet + self.sentence(dice.between(2, longest)) + stop for _ in range(dice.pick(counts))
        )

    def places(self) -> Column:
        return lambda: self.noted(self.dice.pick(vocabulary.PLACES))

    def people(self) -> Column:
        dice = self.dice
        form = dice.pick(("{0} {1}", "{0} {1}", "{1}, {0}", "{1} et al. ({2})", "{1} et al. [{3}]", "{0} {1}\n{4}"))
        return lambda: form.format(
            dice.pick(vocabulary.GIVEN_NAMES),
            dice.pick(vocabulary.SURNAMES),
            dice.between(1985, 2025),
            dice.between(1, 60),
            dice.pick(vocabulary.PLACES),
        )

    def dates(self) -> Column:
        form = self.dice.between(0, 7)
        return lambda: self.date(form)

    def years(self) -> Column:
        years = count(self.dice.between(1960, 2025), self.dice.pick((1, 1, 1, -1, 5)))
        form = self.dice.pick(("{0}", "{0}", "{0}", "{0}–{1:02}", "{0}/{1:02}", "FY {0}"))
        return lambda: form.format(year := next(years), (year + 1) % 100)

    def serials(self) -> Column:
        numbers, form = count(self.dice.pick((1, 1, 1, 8, 101))), self.dice.pick(("{}", "{}", "{}", "{}.", "{:02}"))
        return lambda: form.format(next(numbers))

    def ranges(self) -> Column:
        step = self.dice.pick((5, 10, 100, 5000))
        starts = count(step, step)
        form = self.dice.pick(("{:,}–{:,}", "{} - {}", "{:,} to {:,}", "{} to {} years", "${:,} - ${:,}"))
        return lambda: form.format(start := next(starts), start + step - 1)

    def categories(self) -> Column:
        options = self.dice.pick(vocabulary.CATEGORIES)
        return lambda: self.dice.pick(options)

    def codes(self) -> Column:
        dice = self.dice
        form = dice.pick(
            ("{a}{b}-{n}", "{a}{b}{c}{d}", "{a}{d}", "{a}{b}{c}", "rs{n}{n}", "{a}{b} {n} {c}", "{a}{b}_{n}.{d}")
            + ("{a}{low}{b}", "{up}{a}{e}", "{a}{b}{c}{d}, {c}{a}{b}", "{n}-{d}{d}", "{a}{e}{d}{b}")
        )
        letters, qualified_share = "ABCDEFGHIKLMNPRSTUVX", dice.pick((0, 0, 0, 0.4))

        def code() -> str:
            a, b, c = dice.choices(letters, k=3)
            number, digit = str(dice.between(10, 9999)), str(dice.between(1, 9))
            return form.format(a=a, b=b, c=c, e=c.lower(), n=number, d=digit, low=lowered(digit), up=raised(number[:3]))

        return lambda: f"{code()} ({code()})" if dice.chance(qualified_share) else code()
