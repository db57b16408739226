"""The tables of everyday paperwork: invoices, statements, bills, lab reports, bookings and dense listings."""

from __future__ import annotations

from typing import NamedTuple

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.numbers import Numbers
from tablegraph_data.generator.text import Column, Writer

_LISTING_CELLS = 120  # at most, in the body


class _Field(NamedTuple):
    """A column that a kind of table may have."""

    share: float  # of the tables that have it
    heads: str  # parted by |
    column: Column


def _headed(writer: Writer, fields: list[_Field]) -> tuple[Draft, list[Column]]:
    """A row of heads for some of `fields`, and their columns."""
    dice = writer.dice
    chosen = [field for field in fields if dice.chance(field.share)]
    draft = Draft(len(chosen), header_rows=1)
    draft.add_row([writer.head_case(dice.pick(field.heads.split("|"))) for field in chosen])
    return draft, [field.column for field in chosen]


def _blank() -> str:
    return ""


def _one_of(dice: Dice, *options: str) -> Column:
    return lambda: dice.pick(options)


def _descriptions(writer: Writer) -> Column:
    """An item's name, with lines of detail under some or all of them."""
    dice, labels, codes, dates = writer.dice, writer.labels(), writer.codes(), writer.dates()
    details: tuple[Column, ...] = (
        lambda: writer.sentence(dice.between(2, 12)),
        lambda: writer.label(dice.between(1, 4)),
        lambda: f"{dice.pick(('SKU:', 'Ref', 'S/N', 'Order no.', 'Card', ''))} {codes()}".strip(),
        lambda: f"{dates()} - {dates()}",
        lambda: f"{writer.label(1)}: {dice.pick((writer.label(1), str(dice.between(1, 99999))))}",
        lambda: f"- {writer.label(dice.between(1, 4))}",
    )
    kinds, counts = (
        dice.sample(details, dice.between(1, 3)),
        dice.pick(((0,), (0,), (0, 1), (1,), (0, 1, 2), (1, 2, 4))),
    )
    return lambda: "\n".join([labels(), *(dice.pick(kinds)() for _ in range(dice.pick(counts)))])


def _quantities(dice: Dice) -> Column:
    number = dice.pick(("{}", "{}", "{}", "{}.00", "{},000"))
    units = dice.pick((("",), ("",), ("",), (" pcs",), (" x",), (" Std.", " Stk.", ""), (" kg", " ea", " hours", " m")))
    return lambda: number.format(dice.pick((1, 1, 1, 2, 3, 5, 10, 24, 150))) + dice.pick(units)


def invoice(dice: Dice) -> Draft:
    writer, numbers = Writer(dice, vocabulary.GENERAL), Numbers(dice, 0)
    prices, descriptions, quantities = numbers.prices(), _descriptions(writer), _quantities(dice)
    quantity, leads = "Qty|Quantity|Hours|Qty shipped|Menge|Quantité|Cant.|Hrs/Qty", dice.chance(0.25)
    fields = [
        _Field(0.4, "#|No.|Pos.|Sr. No.|Item|Line", writer.serials()),
        _Field(leads, quantity, quantities),
        _Field(0.3, "Item code|SKU|Part No.|Art.-Nr.|Référence|Product ID", writer.codes()),
        _Field(0.15, "Date|Service date|Delivery date", writer.dates()),
        _Field(0.1, "Item|Product|Activity", writer.labels()),
        _Field(1, "Description|Item|Product / Service|Description of goods|Bezeichnung|Désignation", descriptions),
        _Field(0.12, "HSN/SAC|Job|Tax code|Account", dice.pick((writer.codes(), _blank))),
        _Field(0.9 * (not leads), quantity, quantities),
        _Field(0.25, "Unit|UOM|Einheit|U/M", _one_of(dice, "pcs", "each", "kg", "hrs", "Stk.")),
        _Field(0.9, "Unit price|Rate|Price|Net price per unit|Einzelpreis|Prix unitaire HT|Unit cost", prices),
        _Field(0.2, "Discount|Disc. %|Rabatt", writer.sparse(numbers.percentages(), dice.pick((0.3, 1)))),
        _Field(0.35, "VAT %|Tax|MwSt.|TVA|Tax rate|IGST", numbers.percentages()),
        _Field(0.15, "Net amount|Tax amount|VAT", prices),
        _Field(1, "Amount|Total|Line total|Total incl. tax|Gesamtpreis|Montant HT|Importe|Amount (USD)", prices),
    ]
    draft, columns = _headed(writer, fields)
    sections = dice.chance(0.15)
    description_col, extra_share = columns.index(descriptions), dice.pick((0, 0, 0, 0.5))
    title_col = dice.pick((0, description_col))
    for _ in range(dice.between(2, 3) if sections else 1):
        if sections:
            _add_title(draft, writer.label(dice.between(1, 4)), title_col)
        for _ in range(dice.pick((1, 2, 3) if sections else (1, 1, 2, 2, 3, 3, 4, 5, 7))):
            if extra_share:
                draft.group_starts.add(draft.rows)
            draft.add_row([column() for column in columns])
            if dice.chance(extra_share):  # a discount or a surcharge has an amount, and so a row, of its own
                texts = [""] * draft.cols
                texts[description_col], texts[-1] = writer.label(dice.between(1, 4)), dice.pick(("", "-")) + prices()
                draft.add_row(texts)
    draft.rows += dice.pick((0, 0, 0, 0, 1, 2, 5))  # left blank
    _add_sums(draft, writer, prices, description_col)
    return draft


def _add_title(draft: Draft, title: str, col: int) -> None:
    if col:
        draft.group_starts.add(draft.rows)
        draft.add_row([""] * col + [title])
    else:
        draft.add_section(title)


def _add_sums(draft: Draft, writer: Writer, prices: Column, description_col: int) -> None:
    """Subtotal, tax and total, which mostly use the last columns only."""
    dice, last = writer.dice, draft.cols - 1
    places = (*[(last - 1, 1)] * 4, (max(last - 2, 0), 1), (max(last - 2, 0), min(last, 2)), (0, last), (0, 1))
    col, span = dice.pick((*places, (description_col, 1)))
    colon, count = dice.pick(("", ":")), dice.pick((0, 0, 1, 1, 2, 3, 3, 4))
    draft.group_starts.add(draft.rows)
    if count and col:
        draft.sums_corner = draft.rows, col
    for index in sorted(dice.sample(range(len(vocabulary.INVOICE_SUMS)), count)):
        name = writer.head_case(vocabulary.INVOICE_SUMS[index]) + colon
        draft.entries += [Entry(draft.rows, col, name, colspan=span), Entry(draft.rows, last, prices())]
        draft.totals = {draft.rows}
        draft.rows += 1


def statement(dice: Dice) -> Draft:
    """Each row has a debit or a credit, and one of the two may be rare or never come."""
    writer, numbers = Writer(dice, vocabulary.FINANCE), Numbers(dice, 0.2)
    prices, dates, descriptions = numbers.prices(), writer.dates(), _descriptions(writer)
    suffixes = dice.pick((("",), ("",), ("",), (" CR", " DR"), ("", " OD"), ("", "-")))

    def balances() -> str:
        return prices() + dice.pick(suffixes)

    debits, credits = writer.sparse(prices, 1), writer.sparse(prices, 1)
    fields = [
        _Field(1, "Date|Posting date|Trans. date|Datum", writer.sparse(dates, dice.pick((1, 1, 1, 0.5)))),
        _Field(0.2, "Value date|Posted", dates),
        _Field(0.3, "Check number|Ref.|Type|Voucher no.", writer.sparse(writer.codes(), dice.pick((0.2, 1)))),
        _Field(1, "Description|Details|Particulars|Transaction details|Narration", descriptions),
        _Field(0.15, "Reference|Chq./Ref. No.", writer.sparse(writer.codes(), dice.pick((0.4, 1)))),
        _Field(1, "Debit|Withdrawals|Paid out|Charges|Money out|Withdrawals/ Debits", debits),
        _Field(1, "Credit|Deposits|Paid in|Credits|Money in|Payments and credits", credits),
        _Field(0.75, "Balance|Ending daily balance|Balance ($)", writer.sparse(balances, dice.pick((1, 1, 0.4)))),
    ]
    draft, columns = _headed(writer, fields)
    credit_share, description_col = dice.pick((0, 0.1, 0.3, 0.5, 0.9)), columns.index(descriptions)

    def add_balance(name: str) -> None:
        texts = [""] * draft.cols
        texts[dice.pick((0, description_col, description_col))], texts[-1] = name, balances()
        draft.add_row(texts)

    if dice.chance(0.4):
        add_balance(dice.pick(("Opening balance", "Balance brought forward", "Previous balance")))
    for _ in range(dice.between(2, 10)):
        unused = debits if dice.chance(credit_share) else credits
        draft.add_row(["" if column is unused else column() for column in columns])
    if dice.chance(0.4):
        draft.totals.add(draft.rows)
        add_balance(dice.pick(("Closing balance", "Total", "Balance carried forward")))
    return draft


def bill(dice: Dice) -> Draft:
    """Charges under titles, often with no header, as on a utility bill or a payslip."""
    writer, prices = Writer(dice, vocabulary.GENERAL), Numbers(dice, 0.2).prices()
    draft, labels, indent = Draft(dice.pick((2, 2, 3, 4))), writer.labels(), dice.between(0, 1)
    if dice.chance(0.4):
        draft.add_row([writer.head(2) for _ in range(draft.cols)])
        draft.header_rows = 1
    amounts = [*[writer.sparse(prices, dice.pick((0.5, 1)))] * (draft.cols - 2), prices]
    has_totals = dice.chance(0.6)
    for _ in range(dice.between(1, 4)):
        title = writer.label(dice.between(1, 4))
        draft.add_section(title)
        for _ in range(dice.between(1, 4)):
            draft.add_row([labels(), *(column() for column in amounts)], indent)
        if has_totals:
            draft.totals.add(draft.rows)
            draft.add_row([f"Total {title}", *[""] * (draft.cols - 2), prices()])
    return draft


def lab_report(dice: Dice) -> Draft:
    """Results, of which a few are flagged in a column of their own."""
    writer, numbers = Writer(dice, vocabulary.SCIENCE), Numbers(dice, 0)
    figures, form = numbers.decimals(), dice.pick(("{} - {}", "{}-{}", "({} - {})", "{} to {}"))

    def ranges() -> str:
        return dice.pick((*[form] * 5, "< {}", ">{}", "Negative", f"M: {form}\nF: {form}")).format(
            *(figures() for _ in range(4))
        )

    flags = _one_of(dice, *dice.pick((("H", "L"), ("High", "Low"), ("*",), ("H", "L", "A", "HH"))))
    last = [
        _Field(0.9, "Units|Unit", writer.sparse(_one_of(dice, *vocabulary.LAB_UNITS), 0.9)),
        _Field(1, "Reference range|Reference interval|Normal values|Bio. Ref. Interval", ranges),
    ]
    dice.shuffle(last)
    fields = [
        _Field(1, "Test|Test name|Analyte|Investigation", dice.pick((writer.labels(), writer.measures()))),
        _Field(1, "Result|Value|Observed value|In range", lambda: "Negative" if dice.chance(0.08) else figures()),
        _Field(0.8, "Flag|Flag|Abn.|Out of range|", writer.sparse(flags, dice.pick((0.15, 0.3)))),
        *last,
        _Field(0.25, "Lab|Method|Status", writer.categories()),
    ]
    draft, columns = _headed(writer, fields)
    section_share = dice.pick((0, 0.25))
    for _ in range(dice.between(3, 12)):
        if dice.chance(section_share):
            draft.add_section(writer.label(dice.between(1, 4)))
        draft.add_row([column() for column in columns])
    return draft


def booking(dice: Dice) -> Draft:
    """A few records whose cells stack several lines, such as an address, or a date over a time."""
    writer, numbers = Writer(dice, vocabulary.GENERAL), Numbers(dice, 0)
    singles = (writer.labels, writer.codes, writer.categories, writer.people, numbers.counts, numbers.prices)
    columns = [writer.stacks() if dice.chance(0.6) else dice.pick(singles)() for _ in range(dice.between(2, 6))]
    filled = dice.pick((1, 1, 0.6, 0.25))
    columns = [writer.sparse(column, filled if col or filled < 0.5 else 1) for col, column in enumerate(columns)]
    draft = Draft(len(columns), header_rows=1)
    draft.add_row([writer.head(2) for _ in columns])
    for _ in range(dice.pick((1, 1, 2, 2, 3, 4, 5))):
        draft.add_row([column() for column in columns])
    return draft


def listing(dice: Dice) -> Draft:
    """10 to 25 narrow columns of records."""
    writer, numbers = Writer(dice, dice.pick((vocabulary.GENERAL, vocabulary.GOVERNMENT))), Numbers(dice, 0)
    figures = (numbers.counts, numbers.counts, numbers.counts, numbers.decimals, numbers.percentages, numbers.ticks)
    texts = (writer.codes, writer.categories, writer.dates, writer.places, writer.people)
    count, text_share, filled = dice.between(10, 25), dice.pick((0, 0.15, 0.5)), dice.pick((1, 1, 0.7, 0.3))
    columns = [dice.pick((writer.serials, writer.places, writer.codes, writer.people))()]
    for _ in range(1, count):
        columns.append(
            writer.sparse(dice.pick(texts if dice.chance(text_share) else figures)(), dice.pick((1, filled)))
        )
    draft = Draft(count)
    if dice.chance(0.35):
        size = dice.between(2, 4)
        starts = range(dice.between(1, 3), count - size + 1, size)
        draft.entries += [Entry(0, col, dice.pick(writer.topic.spanners), colspan=size) for col in starts]
        draft.rows = 1
    longest = dice.pick((1, 1, 2, 3))
    draft.add_row([writer.head(longest) for _ in columns])
    draft.header_rows = draft.rows
    for _ in range(dice.between(3, max(4, _LISTING_CELLS // count))):
        draft.add_row([column() for column in columns])
    return draft
