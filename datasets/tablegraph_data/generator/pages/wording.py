"""Names, addresses, products and running text in many languages."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from faker import Faker

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.text import Writer, capitalised

LOCALES = {
    **{"en_US": 8.0, "en_GB": 2.0, "de_DE": 3.0, "fr_FR": 1.5, "es_ES": 1.0, "it_IT": 0.5, "nl_NL": 0.5},
    **{"pt_BR": 0.5, "pl_PL": 0.5, "fi_FI": 0.3, "ru_RU": 0.4, "ko_KR": 1.2},
}
_POOL = 40  # of each kind of phrase; Faker is too slow to be asked for every page
_SENTENCES = 400


@dataclass(frozen=True)
class Wording:
    """Pools of text in one language."""

    people: list[str]
    companies: list[str]
    addresses: list[list[str]]  # line by line
    contacts: list[str]
    products: list[str]
    terms: list[str]  # single words
    prose: list[str]  # word by word


@cache
def load_wording(locale: str) -> Wording:
    """The same pools in every process."""
    fake, dice = Faker(locale, use_weighting=False), Dice(0)
    fake.seed_instance(0)
    if locale == "ko_KR":  # stands for the scripts of square characters, which run on with few spaces
        terms = list(vocabulary.CJK)
        sentences = ["".join(dice.choices(terms, k=dice.between(1, 3))) + dice.pick(("", "", ",")) for _ in range(3000)]
    elif locale.startswith("en"):
        terms, topics = fake.words(200), (vocabulary.SCIENCE, vocabulary.FINANCE, vocabulary.GOVERNMENT)
        sentences = [Writer(dice, dice.pick(topics)).sentence(dice.between(8, 28)) + "." for _ in range(_SENTENCES)]
    else:
        terms, sentences = fake.words(200), [fake.sentence(14) for _ in range(_SENTENCES)]
    contacts = (fake.phone_number, fake.company_email, fake.domain_name, lambda: f"Tel. {fake.phone_number()}")
    return Wording(
        people=[fake.name() for _ in range(_POOL)],
        companies=[fake.company() for _ in range(_POOL)],
        addresses=[fake.address().splitlines() for _ in range(_POOL)],
        contacts=[dice.pick(contacts)() for _ in range(_POOL)],
        products=[capitalised(" ".join(fake.catch_phrase().split()[: dice.between(2, 5)])) for _ in range(_POOL)],
        terms=[word for term in terms for word in term.split()],
        prose=" ".join(sentences).split(),
    )
