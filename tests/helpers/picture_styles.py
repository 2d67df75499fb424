"""Writes a picture in one of the many ways that people do."""

from typing import NamedTuple

PAIRS = ["#.", "#.", "# ", "# ", "X.", "x ", "* ", "10", "■□", "⬛⬜", "●○", "○×", "#_", "＃．"]
SEPARATORS = ["", "", "", " ", ",", ", ", ";", "\t", "\t", "table", "table with a rule"]


class Style(NamedTuple):
    cell: str = "#"
    gap: str = "."  # a space also stands for an empty field
    separator: str = ""
    row_end: str = "\n"
    indent: str = ""
    closing_indented: bool = False
    ragged: bool = False  # trailing gaps and white space are left out
    hanging: bool = False  # the first row stands on the line of the quotes
    blank_lines: int = 0  # round the picture

    @property
    def is_plain(self):
        """Whether it leaves no doubt: it draws its gaps, and starts on a line of its own."""
        return self.gap != " " and not (self.hanging or self.ragged or self.blank_lines)


def random_style(rng, separators=SEPARATORS):
    separator = rng.choice(separators)
    row_end = "\n" if "table" in separator else rng.choice(["\n", "\n", "\n", "/", " / "])
    return Style(
        *rng.choice(PAIRS),
        separator,
        row_end,
        rng.choice(["", "", " ", "  ", "    ", "\t"]),
        *(rng.random() > odds for odds in (0.5, 0.6, 0.9, 0.9)),
    )


def rows_of(marks):
    """For each layer, rows of marks with None for a gap."""
    cells = {(0, *cell)[-3:]: mark for cell, mark in marks.items()}
    layers, rows, columns = (range(max(axis) + 1) for axis in zip(*cells, strict=True))
    return [[[cells.get((z, y, x)) for x in columns] for y in rows] for z in layers]


def typed(rows, style, size=1):
    """One layer as a string of TOML. Fields are padded to `size` characters."""
    lines = []
    for row in rows:
        while style.ragged and "table" not in style.separator and row and row[-1] is None:
            row = row[:-1]
        fields = [(mark or style.gap).ljust(size) for mark in row]
        if "table" in style.separator:
            lines.append(f"| {' | '.join(fields)} |")
        elif style.separator.strip(" "):
            lines.append(style.separator.join(field.strip() for field in fields))
        else:
            lines.append(style.separator.join(fields))
    if "rule" in style.separator:
        lines.insert(1, "|" + "---|" * len(rows[0]))
    if style.row_end != "\n":
        return f'"{style.row_end.join(lines)}"'
    blanks = [""] * style.blank_lines
    lines = [style.indent + line for line in blanks + lines + blanks]
    lines = [line.rstrip() for line in lines] if style.ragged else lines
    text = "\n".join([*lines, style.indent * style.closing_indented])
    hanging = style.hanging and lines[0].strip()  # a blank row there would leave no trace
    return f'"""{text.removeprefix(style.indent)}"""' if hanging else f'"""\n{text}"""'


def picture(marks, style):
    layers = [typed(rows, style) for rows in rows_of(marks)]
    return f"[{', '.join(layers)}]" if len(min(marks)) == 3 else layers[0]
