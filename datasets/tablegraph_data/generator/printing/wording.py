"""What the lines say: figures, codes, signs, and words in many languages."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tablegraph_data.generator.dice import Dice

Writer = Callable[[Dice], str]


class Language(NamedTuple):
    weight: float
    letters: str  # beyond English; a font must have them all


LANGUAGES = {
    "de_DE": Language(5, "äöüß"),
    "fr_FR": Language(5, "àâçéèêëîïôœùûÿ"),
    "es_ES": Language(4, "áéíñóúü"),
    "pt_BR": Language(3, "áâãàçéêíóôõú"),
    "it_IT": Language(2, "àèéìòù"),
    "nl_NL": Language(1, "éëï"),
    "sv_SE": Language(1, "åäö"),
    "da_DK": Language(1, "åæø"),
    "is_IS": Language(2.5, "áðéíóúýþæö"),
    "pl_PL": Language(3, "ąćęłńóśźż"),
    "cs_CZ": Language(2.5, "áčďéěíňóřšťúůýž"),
    "sk_SK": Language(0.5, "äľĺŕô"),
    "hu_HU": Language(1.5, "áéíóöőúüű"),
    "ro_RO": Language(1.5, "ăâîșțţ"),
    "hr_HR": Language(1, "čćđšž"),
    "lt_LT": Language(1, "ąčęėįšųūž"),
    "lv_LV": Language(1, "āčēģīķļņšūž"),
    "tr_TR": Language(8, "çğııİİöşü"),
    "vi_VN": Language(12, "đàáảãạăằắẳẵặâầấẩẫậèéẻẽẹêềếểễệìíỉĩịòóỏõọôồốổỗộơờớởỡợùúủũụưừứửữựỳýỷỹỵ"),
    "ru_RU": Language(12, "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"),
    "uk_UA": Language(3, "абвгґдеєжзиіїйклмнопрстуфхцчшщьюяўђјљњћџ"),
    "el_GR": Language(6, "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊ"),
}
# Scripts that the recogniser has to notice and not to read: a locale, and a letter that its fonts have.
IDEOGRAPHIC = {"ja_JP": "あ", "zh_CN": "中"}
UNREAD = {"ar_AA": "ع", "he_IL": "ש", "ko_KR": "한", "hi_IN": "क", "th_TH": "ก", "hy_AM": "Ա", "ka_GE": "ა"}


def _choices(listed: str) -> list[str]:
    return listed.split("|")


_CURRENCIES = "$$$$$$$$€€€€££££¥¥₹₹₩₽₺₫₪₱₦₴฿¢"
_LONE_SIGNS = _choices(
    "—|—|—|–|–|–|-|-|-|−|✓|✓|✓|✓|✓|✗|✗|✗|✗|✗|✗|✗|☑|☑|☑|☑|☐|☐|☐|•|•|•|●|○|■|▲|▼|►|◆|★|↑|↓|→|←|↔|$|$|$|$|€|£|%|%|*|"
    "+|+|+|x|x|x|x|x|X|X|X|X|×|o|=|:|/|?|#|&|<|>|±|†|‡|§|~|√|**|***|..|...|…|--|---|++|+++|+/-|N/A|(X)|(x)|(*)|—%|"
    "— %|$ —|$—|n/a|n.a.|NA|(%)|I|II|III|IV|(i)"
)
_SIGNS = "!\"#%&'()*+,-./:;<=>?@[\\]^_{}~¡¿«»‘’“”„§¶©®™°±×÷·‰′≤≥≠≈∞√¼½¾№†‡…•→↑↓αβγδεηθκλμπρστφχωΔΣΩ"
_UNITS = _choices(
    "mg|kg|g|ml|mL|l|km|mm|cm|m²|m³|km²|μm|μg/L|°C|°|kV|kW|h|mg/dl|kg/m²|mol⁻¹|s⁻¹|x|×|K|M|k|bn|pcs|USD|EUR|CHF|zł|Kč|‰"
)
_RAISED = str.maketrans("0123456789+-()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans("0123456789aeijkmnoprstx", "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₒₚᵣₛₜₓ")
# A choice that is listed twice is twice as likely. ¤ is a currency.
_FIGURE_FORMS = _choices(
    "{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}%|{}%|{}%|{} %|({})|({})|({})%|({}%)|¤{}|"
    "¤{}|¤ {}|¤({})|(¤{})|{} ¤|{}¤|{} ± {}|{}±{}|{} ({})|{} ({}%)|({}–{})|{}-{}|{}–{}|[{}, {}]|({}, {})|{} to {}|"
    "{}/{}|<{}|< {}|>{}|≥{}|≤ {}|+{}|{} - {}|{} {}|n = {}|{}-|{}; {}|~{}|{})|({}"
)
_CODE_FORMS = _choices(
    "A99|C99|C9|C999|A9|AA99|AAA|AAAA|AA-999|A9A 9A9|AAA9|99A|AAaa9|aa9999|A.9.9|Aa|??????|????-????|aaa_aaaa|"
    "Aaaaaa|aaaaa|#9999|AA/99/999|aaaa@aaaa.aa|A|a|(a)|99/99/9999|9999-99-99|99.99.99|99:99|9:99:99|"
    "(999) 999-9999|9.9.9|9999|9.|099|9.99E-09|9.9e+99|A99|C99|C9|C999|A999|9|9|99|999999999|AAAAAAAA|9999/99|19|"
    "11|(9)"
)
_CODE_LETTERS = {
    "A": string.ascii_uppercase + "OISB",
    "a": string.ascii_lowercase,
    "C": "IIOOSBZGDQl",  # like digits
    "9": string.digits,
    "?": string.ascii_uppercase + 2 * string.digits,
}
_NAMES_A_LOCALE = 500


def _digits(dice: Dice, count: int) -> str:
    """Uniform, so that nothing is learnt of which digit follows which; but round numbers are common."""
    digits = str(dice.between(10 ** (count - 1), 10**count - 1))
    zeros = dice.between(1, count) if dice.chance(0.06) else 0
    return (digits[: count - zeros] or "0").ljust(count, "0") if zeros < count else "0"


def figure(dice: Dice) -> str:
    """A number as tables print it, with signs, brackets, units and footnotes."""
    thousands, point = dice.pick(((",", "."),) * 9 + (("", "."),) * 3 + ((" ", ","), (" ", "."), (".", ","), ("", ",")))
    if dice.chance(0.01):
        thousands = dice.pick("'’")
    form = dice.pick(_FIGURE_FORMS).replace("¤", dice.pick(_CURRENCIES))
    longest = dice.pick((1, 2, 2, 3, 3, 4, 5, 6, 7, 9) if form.count("{") == 1 else (1, 2, 2, 3))
    decimals = dice.pick((0, 0, 1, 1, 2, 2, 2, 3, 4) if longest < 4 else (0, 0, 0, 1, 2, 2))

    def number() -> str:
        whole = "0" if decimals and longest < 3 and dice.chance(0.3) else _digits(dice, longest)
        text = f"{int(whole):,}".replace(",", thousands)
        if decimals:
            text = (
                ("" if text == "0" and dice.chance(0.15) else text)
                + point
                + _digits(dice, decimals + 1)[1:].ljust(decimals, "0")
            )
        return dice.pick(("-", "-", "-", "−", "−", "–", "- ")) + text if dice.chance(0.09) else text

    text = form.format(number(), number())
    if dice.chance(0.05):
        return text + dice.pick(("", " ", " ")) + dice.pick(_UNITS)
    if dice.chance(0.015):
        return text + dice.pick((" × 10", "×10", " x 10", "·10")) + str(dice.between(-12, 12)).translate(_RAISED)
    return text + footnote(dice) if dice.chance(0.08) else text


def footnote(dice: Dice) -> str:
    if dice.chance(0.3):
        return dice.pick(("*", "*", "**", "***", "†", "‡", "§", "®", "™", " *", "#"))
    mark = dice.pick((*"0111222333445566789aaabbbcccddeefg+", "ab", *map(str, dice.sample(range(10, 40), 2))))
    form = dice.pick(("", "", "", " ")) + dice.pick(("{}", "{}", "{}", "{}", "({})", "({})", "({})", "{})"))
    return form.format(mark).translate(_RAISED)


def code(dice: Dice) -> str:
    """Codes, dates and other strings that no dictionary or column could put right."""
    if dice.chance(0.02):
        return "".join(dice.choices("ACGT", k=dice.between(6, 20)))
    text = "".join(dice.pick(_CODE_LETTERS.get(place, place)) for place in dice.pick(_CODE_FORMS))
    if dice.chance(0.06):
        index = dice.pick(("2", "2", "3", "4", "1", "0", "50", "10", "max", "i", "t", "p", str(dice.between(5, 99))))
        return dice.pick(("CO", "H", "NO", "R", "C", "IC", "PM", "T", "x", "log", text)) + index.translate(_LOWERED)
    if dice.chance(0.02):
        return str(dice.between(1, 31)) + dice.pick(("st", "nd", "rd", "th")).translate(_RAISED)
    if dice.chance(0.2):
        place = dice.between(0, len(text))
        return text[:place] + dice.pick(("{}", "{}", " {} ")).format(dice.pick(_SIGNS)) + text[place:]
    return text


def sign(dice: Dice) -> str:
    """What stands alone in a cell."""
    return dice.pick(_LONE_SIGNS if dice.chance(0.6) else "0000111223456789")


def words(dice: Dice, locale: str) -> str:
    """A few words of a language. Some are made up, so that its rare letters are seen too."""
    chosen = [dice.pick(vocabulary(locale)) for _ in range(dice.pick((1, 1, 2, 2, 3)))]
    if locale in LANGUAGES and dice.chance(0.4):
        letters = LANGUAGES[locale].letters
        chosen[0] = "".join(dice.pick(letters) if dice.chance(0.4) else letter for letter in chosen[0])
    cases: tuple[Callable[[str], str], ...] = (
        str,
        str,
        str,
        str.capitalize,
        str.title,
        str.title,
        str.lower,
        str.upper,
    )
    return dice.pick(cases)(" ".join(chosen))


def decorated(dice: Dice, text: str) -> str:
    """Now and then with a bullet or a box before it, or a footnote or a stop after it."""
    if dice.chance(0.04):
        text = f"{dice.pick('•••–-☐☑✓■○*')} {text}"
    if dice.chance(0.05):
        text = dice.pick(("({})", "({})", "“{}”", '"{}"', "«{}»", "[{}]", "{}’s", "{}'s", "{}s’", "{}′")).format(text)
    if dice.chance(0.06):
        return text + dice.pick(":::,,..;?")
    return text + footnote(dice) if dice.chance(0.08) else text


@cache
def vocabulary(locale: str) -> list[str]:
    """Names, trades, places and common words, from Faker's lists and Babel's."""
    from babel import Locale
    from faker import Faker

    faker, names = Faker(locale), Locale.parse(locale.partition("_")[0])
    faker.seed_instance(0)
    makers = (faker.name, faker.job, faker.city, faker.word, faker.word)
    texts = [make() for make in makers for _ in range(_NAMES_A_LOCALE)]
    texts += [*names.territories.values(), *names.currencies.values(), *names.months["format"]["wide"].values()]
    found = set(re.findall(r"[^\s\d,()/（）、]+", " ".join(texts)))
    is_latin = locale == "en_US" or (locale in LANGUAGES and LANGUAGES[locale].letters[0] < "Ͱ")
    return sorted(word for word in found if is_latin or not re.search("[A-Za-z]", word))  # Faker falls back on English
