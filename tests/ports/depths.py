"""Rule files in which `x` is 1, each as deep as it is told to be."""

import re

from port import ROOT


def nested(depth):
    return "let x = " + "abs(" * depth + "1" + ")" * depth


def long_formula(depth):
    return "param p = 1\nlet x = p" + " * p" * (depth - 1)


def chain(depth):
    steps = "".join(f"let x{at} = x{at + 1}\n" for at in range(1, depth - 1))
    return f"let x = x1\n{steps}let x{depth - 1} = 1\n"


def many_inputs(depth):
    return f"param p = 1\nlet x = max(p{', p' * depth})"


SHAPES = {
    nested: "Brackets",
    long_formula: "Steps",
    chain: "Definitions",
    many_inputs: "Operations",
}


def limits_on_depth(column):
    """From the table in docs/javascript.md, by the first words of each row."""
    page = (ROOT / "docs/javascript.md").read_text().partition("## Limits")[2]
    header, *rows = [line.split(" | ") for line in re.findall(r"^\| (.*) \|$", page, re.MULTILINE)]
    return {
        start: int(row[header.index(column)].replace(",", ""))
        for start in SHAPES.values()
        for row in rows
        if row[0].startswith(start)
    }
