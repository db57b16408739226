"""The numeric kinds of column."""

from __future__ import annotations

from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import raised
from tablegraph_data.generator.text import Column

_MARKS = ("*", "**", "***", raised("a"), raised("b"), raised("ab"), " a", " b", " †", " (1)")


class Numbers:
    """Writes one table's numbers, with consistent separators and signs."""

    def __init__(self, dice: Dice, bracket_share: float) -> None:
        self.dice = dice
        thousands, point = dice.pick(((",", "."),) * 10 + (("", "."),) * 3 + ((" ", ","), (" ", "."), (".", ",")))
        self.separators = str.maketrans({",": thousands, ".": point})
        self.negative = "({})" if dice.chance(bracket_share) else dice.pick(("-{}", "-{}", "−{}", "–{}", "− {}"))
        self.percent = dice.pick(("%", "%", "%", " %"))

    def _figures(self, digits: int, decimals: int, negative_share: float = 0, spread: float = 1.5) -> Column:
        random, separators, form = self.dice.random, self.separators, f",.{decimals}f"

        def figure() -> str:
            text = format(10 ** (digits - spread * random()), form).translate(separators)
            return self.negative.format(text) if random() < negative_share else text

        return figure

    def _measurements(self, negative_share: float = 0) -> Column:
        digits = self.dice.between(0, 3)
        return self._figures(
            digits, self.dice.between(2, 3) if digits == 0 else self.dice.between(1, 2), negative_share
        )

    def counts(self) -> Column:
        return self._figures(self.dice.pick((1, 2, 2, 3, 3, 4, 5, 6, 7)), 0, spread=self.dice.pick((0.4, 1.2, 2)))

    def amounts(self) -> Column:
        return self._figures(self.dice.between(3, 7), self.dice.pick((0, 0, 0, 1)), self.dice.pick((0, 0.25)), 2.8)

    def prices(self) -> Column:
        figure, form = self._figures(self.dice.between(2, 4), 2), self.dice.pick(CURRENCY_FORMS)
        return lambda: form.format(figure())

    def decimals(self) -> Column:
        figure = self._measurements(self.dice.pick((0, 0, 0.3)))
        if self.dice.chance(0.1):
            return lambda: figure().removeprefix("0")
        if self.dice.chance(0.15):
            return lambda: figure() + (self.dice.pick(_MARKS) if self.dice.chance(0.3) else "")
        return figure

    def percentages(self) -> Column:
        figure = self._figures(2, self.dice.between(0, 2), self.dice.pick((0, 0, 0.25)))
        sign = self.dice.pick((self.percent, self.percent, ""))
        return lambda: figure() + sign

    def with_errors(self) -> Column:
        figure = self._measurements()
        form = self.dice.pick(("{} ± {}",) * 4 + ("{} ({})",) * 3 + ("{}±{}", "{} (±{})", "{} +/- {}", "{}\n({})"))
        return lambda: form.format(figure(), figure())

    def with_shares(self) -> Column:
        number, share = self._figures(self.dice.between(2, 4), 0), self._figures(2, self.dice.between(0, 1))
        form = self.dice.pick(("{0} ({1})", "{0} ({1})", "{0} ({1}%)", "{0} ({1} %)", "{0}/{0} ({1})", "{0}\n({1}%)"))
        return lambda: form.format(number(), share())

    def intervals(self) -> Column:
        figure = self._measurements(self.dice.pick((0, 0, 0.2)))
        interval = self.dice.pick(("{}–{}", "{}-{}", "{}, {}", "{} to {}", "{} – {}", "{}; {}"))
        form = self.dice.pick(("#", "(#)", "[#]", "{} (#)", "{} (#)", "{} [#]", "{}\n(#)")).replace("#", interval)
        if self.dice.chance(0.08):
            form = self.dice.pick(("{} –\n{}", "{}% to\n{}%"))
        return lambda: form.format(figure(), figure(), figure())

    def probabilities(self) -> Column:
        figure, small = self._figures(0, 3), self.dice.pick(("<0.001", "< 0.001", "<.0001", "NS", "< 0.05*"))
        return lambda: small if self.dice.chance(0.25) else figure()

    def powers(self) -> Column:
        dice, figure = self.dice, self._figures(1, 2, spread=1)
        form = dice.pick(("{0} × 10{1}", "{0} x 10{1}", "{0}×10{1}", "{0}E-0{2}", "{0}e+{2}"))
        return lambda: form.format(figure(), raised(str(dice.between(-9, 18))), dice.between(1, 9))

    def quantities(self) -> Column:
        figure = self._figures(self.dice.between(1, 3), self.dice.between(0, 1))
        form = self.dice.pick(
            ("{} mg", "{} km", "{} years", "{} MB", "{} million", "> {}", "{} x {}", "{} m ({} ft)", "{} / {}", "{}:{}")
        )
        if self.dice.chance(0.15):
            form = self.dice.pick(("{}\n({})", "{}-{}\n({}-{})"))  # the same in other units
        return lambda: form.format(figure(), figure(), figure(), figure())

    def ticks(self) -> Column:
        dice = self.dice
        mark, other = dice.pick("XXx✓✓•+√●Y"), dice.pick(("", "", "", "–", "✗"))
        share = dice.uniform(0.25, 0.7)
        return lambda: mark if dice.chance(share) else other


CURRENCY_FORMS = ("{}", "{}", "${}", "${}", "$ {}", "€ {}", "{} €", "£{}", "{} USD", "Rs. {}", "CHF {}", "€{}")
