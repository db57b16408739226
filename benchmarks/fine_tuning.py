"""Fine-tuning on 20 tables of a style that the shipped model gets wrong, with configs/finetune.yaml.

The style is a typed parts list. Its quantity and unit are two columns one space apart, and a lot number below an item
is a row of its own, though it looks like a wrapped line. The shipped and the tuned model are scored on 50 unseen lists
and on any folders given with --others.
"""

from __future__ import annotations

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from measuring import ROOT, TABLEGRAPH, print_machine, print_table, run_process
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.look import HEAD_RULE
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.generator.styles import STYLES
from tablegraph_data.generator.text import Writer
from tablegraph_data.generator.vocabulary import GENERAL
from tablegraph_data.images import encode_png
from tablegraph_data.labels import tables_to_json


def parts_list(dice: Dice) -> Draft:
    writer, draft = Writer(dice, GENERAL), Draft(4, header_rows=1)
    draft.add_row(["QTY", "UNIT", "DESCRIPTION", "PRICE"])
    for _ in range(dice.between(4, 10)):
        unit, price = dice.pick(("pcs", "kg", "box", "m")), f"{dice.uniform(1, 900):.2f}"
        draft.add_row([str(dice.between(1, 999)), unit, writer.words(2).upper(), price])
        if dice.chance(0.5):
            draft.add_row(["", "", f"lot {dice.between(100, 999)}", ""])
    return draft


def write_lists(folder: Path, seeds: range) -> None:
    traits = {
        **STYLES["typewritten"].traits,
        **dict.fromkeys(("row_gap", "uneven", "stretch", "hanging", "paragraph_gap", "stub_stretch"), (0,)),
        **dict.fromkeys(("leader", "odd_align"), ("",)),
        **dict.fromkeys(("hyphenated_heads", "turned_heads"), (False,)),
        "ruling": (HEAD_RULE,),
        "column_gap": (0.5,),
        "word_space": (1,),
        "stub_align": ("right",),
        "text_align": ("left",),
        "head_align": ("column",),
        "body_valign": ("top",),
    }
    STYLES["parts"] = replace(STYLES["typewritten"], content=parts_list, traits=traits, stray_share=0)
    generator = Generator(GeneratorConfig(ocr_fault_share=0).model_copy(update={"styles": {"parts": 1}}))
    folder.mkdir()
    for seed in seeds:
        example = generator.generate(seed)
        (folder / f"{seed}.png").write_bytes(encode_png(example.image))
        (folder / f"{seed}.json").write_text(tables_to_json([example.table]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", type=Path, nargs="*", default=[], help="labelled folders that must not get worse")
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as temporary:
        seen, unseen, run, report = (Path(temporary, name) for name in ("seen", "unseen lists", "run", "worst.html"))
        write_lists(seen, range(20))
        write_lists(unseen, range(20, 70))
        settings = f"--set=run_dir={run}", f"--set=data.train=[synthetic: 2, {seen}]"
        config = ROOT / "configs" / "finetune.yaml"
        usage = run_process(*TABLEGRAPH, "train", "--config", config, *settings, environment={})
        rows = []
        for data in (unseen, *args.others):
            rows.append({"tables": data.name})
            for name, model in (("shipped", ()), ("tuned", ("--model", run))):
                scores = json.loads(run_process(*TABLEGRAPH, "evaluate", data, "--report", report, *model).output)
                rows[-1][name] = f"{scores['adjacency_f1']:.3f} / {scores['exact']:.2f}"
    print_table(f"Adjacency F1 / exact share, after {usage.wall_seconds / 60:.1f} minutes of training", rows)


if __name__ == "__main__":
    main()
