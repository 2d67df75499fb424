"""Reads and writes Knuth's DLX format for exact covers: a line of items, then one for each option.

| a comment
a 1:2|b | x        a is needed once, b once or twice; x is secondary
a x:red            options may share x if they give it the same colour
b x:red

A solution is a set of options. It has each primary item, before the bar, as often as that is
needed. It has each secondary item at most once, unless its options agree on the item's colour.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.model import Model
from everyway.modelling.problem import Problem
from everyway.modelling.rules import Rules
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import IllegalMove, InputError, brief, errors_at, unknown
from everyway.support.text import printable

Option = Mapping[str, str | None]  # its items, each with a colour or none
# The least and the greatest number of times that each primary item is needed.
Multiplicities = Mapping[str, tuple[int, int]]

# A misspelt item is compared with this many names at most. More would delay the message.
_MAX_NAMES_COMPARED = 1000
_COMMENT = re.compile(r"(?<!\S)//.*")
_ITEM = re.compile(r"(?:(?:(?P<low>\d{0,18}):)?(?P<high>\d{1,18})\|)?(?P<name>[^:|]+)")
_BRACKETED_ITEM = re.compile(r"(?P<name>[^:|]+)\[(?P<low>\d{1,18}):(?P<high>\d{1,18})\]")


class ExactCover(Custom):
    """An exact cover problem as a puzzle. Options are numbered from 1, in the order of the file."""

    def __init__(
        self, primary: Multiplicities, secondary: Sequence[str], options: Mapping[int, Option]
    ) -> None:
        self.primary, self.secondary, self.options = primary, secondary, options
        super().__init__(
            self._cover_model(),
            draw=lambda chosen: [_words(options[number]) for number in sorted(chosen)],
            rules=_CoverRules(primary, options),
        )
        # These rules are built in and tested against the model, so a count need not replay them.
        self.search_method = Puzzle.search_method

    def _cover_model(self) -> Model:
        """Builds the model: a variable for each option, and a helper for each colour of an item."""
        model = Model()
        # For each item and each colour or None, the variables of the options that have it so.
        users: dict[str, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, option in self.options.items():
            chosen = model.add_variable(number)
            for item, colour in option.items():
                users[item][colour].append(chosen)
        for item, (low, high) in self.primary.items():
            model.add_constraint(low, high, users[item][None])
        for item in self.secondary:
            exclusive = users[item].pop(None, [])
            for colour, same_colour in users[item].items():
                # The item has this colour exactly if some chosen option gives it that.
                painted = model.add_variable((item, colour), shown=False)
                model.add_clause([-painted, *same_colour])
                for option_chosen in same_colour:
                    model.add_clause([-option_chosen, painted])
                exclusive.append(painted)
            model.add_constraint(0, 1, exclusive)
        return model

    def _further_fields(self, solution: Solution) -> dict[str, Any]:
        chosen: Sequence[Any] = solution.facts
        return {"options": [_words(self.options[n]) for n in chosen]}

    def to_file(self, format: str) -> str | None:
        return write(self) if format == "dlx" and not self.given() else None


CoverState = tuple[tuple[int, ...], frozenset[int]]  # the options taken, and those passed over


class _CoverRules(Rules):
    """The rules of an exact cover, played one option at a time.

    A move takes an option for the first item that still needs one. The options before it are passed
    over and never offered again, so that each cover is reached in only one order.
    """

    states_recur = False

    def __init__(self, primary: Multiplicities, options: Mapping[int, Option]) -> None:
        self._primary, self._options = primary, options
        self.start: CoverState = ((), frozenset())

    def _used(self, taken: Sequence[int]) -> Counter[str]:
        """Returns how many of these options have each item."""
        return Counter(item for number in taken for item in self._options[number])

    def moves(self, state: CoverState) -> Iterator[int]:
        taken, passed = state
        used = self._used(taken)
        colours = {item: colour for n in taken for item, colour in self._options[n].items()}
        needed = next((item for item, (low, _) in self._primary.items() if used[item] < low), None)

        def has_room(item: str, colour: str | None) -> bool:
            if item in self._primary:
                return used[item] < self._primary[item][1]
            return not used[item] or (colour is not None and colour == colours[item])

        for number, option in self._options.items():
            offered = (needed is None or needed in option) and number not in passed
            if offered and all(map(has_room, option, option.values())):
                yield number

    def after(self, state: CoverState, move: int) -> CoverState:
        taken, passed = state
        return (*taken, move), passed.union([n for n in self.moves(state) if n <= move])

    def solved(self, state: CoverState) -> bool:
        used = self._used(state[0])
        return all(low <= used[item] <= high for item, (low, high) in self._primary.items())

    def facts(self, state: CoverState) -> tuple[int, ...]:
        return state[0]

    def replay(self, moves: Sequence[int]) -> Sequence[int]:
        colours: dict[str, list[str | None]] = defaultdict(list)
        for number in moves:
            for item, colour in self._options[number].items():
                if item not in self._primary:
                    colours[item].append(colour)
        clash = any(len(c) > 1 and (None in c or len(set(c)) > 1) for c in colours.values())
        repeats = len(set(moves)) < len(moves)
        if clash or repeats or not self.solved((tuple(moves), frozenset())):
            raise IllegalMove("the options are not a cover")
        return moves


def _words(option: Option) -> list[str]:
    """Returns the option as it is written in the file."""
    return [item if colour is None else f"{item}:{colour}" for item, colour in option.items()]


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each line's number and words, without comments. A last word `\\` joins the next."""
    words: list[str] = []
    for number, line in cancellable(enumerate([*text.split("\n"), ""], 1)):
        if words or not line.lstrip().startswith("|"):
            words += _COMMENT.sub("", line).split()
        if words[-1:] == ["\\"]:
            words.pop()
        elif words:
            yield number, words
            words = []


def read(text: str) -> Puzzle:
    """Reads a file. As in Knuth's programs, an option without a primary item is ignored."""
    rows = list(_lines(text))
    if not rows:
        raise InputError("the line of items is missing")
    limits.require(len(rows) - 1, limits.VARIABLES, "options")
    header_line, header = rows[0]
    with errors_at(f"line {header_line}"):
        primary, secondary = _items(header)
    options = {}
    for count, (number, words) in cancellable(enumerate(rows[1:], 1)):
        with errors_at(f"line {number}"):
            option = _option(words, primary, secondary)
        if any(item in primary for item in option):
            options[count] = option
    offered = {item for option in options.values() for item in option}
    for item, (low, _) in primary.items():
        # A comment in another program's style would be read as items that no option has. A single
        # letter or a name with a digit is taken as a real item, of a cover without a solution.
        is_word = not re.search(r"\d", item) and (len(item) > 1 or not item.isalpha())
        if low and item not in offered and (is_word or item == header[0] == "c"):
            raise InputError(
                f"line {header_line}: {brief(item)} could start a comment, or be an item that no "
                f"option has; write '//' for a comment, or name the item {brief(item + '1')}"
            )
    return ExactCover(primary, list(secondary), options)


def _items(listed: Sequence[str]) -> tuple[Multiplicities, dict[str, None]]:
    """Returns the primary items with their bounds, and the secondary items in order."""
    primary: dict[str, tuple[int, int]] = {}
    secondary: dict[str, None] = {}
    # A bar separates the primary from the secondary items even if it touches a name. Only after a
    # number, as in "2|a", does it belong to the item.
    words: list[str] = []
    for word in listed:
        words += [word] if re.match(r"[\d:]+\|.", word) else re.findall(r"\||[^|]+", word)
    if words.count("|") > 1:
        raise InputError("'|' may stand only once, between the primary and the secondary items")
    bar = words.index("|") if "|" in words else len(words)
    for position, word in cancellable(enumerate(words)):
        match = _BRACKETED_ITEM.fullmatch(word) or _ITEM.fullmatch(word)
        if position == bar:
            continue
        if not match or (position > bar and match["high"]):
            raise InputError(
                f"cannot read the item {brief(word)}; write 'name', or for a primary item also "
                "'2|name' or '1:3|name'"
            )
        name, high = match["name"], int(match["high"] or 1)
        low = high if match["low"] is None else int(match["low"] or 0)
        if name in primary or name in secondary:
            raise InputError(f"the item {brief(name)} is named twice")
        if low > high:
            raise InputError(f"the range of {brief(word)} starts above its end")
        limits.require(high, limits.COUNT, "uses of an item")
        if position < bar:
            primary[name] = low, high
        else:
            secondary[name] = None
    return primary, secondary


def _option(words: Sequence[str], primary: Multiplicities, secondary: Mapping[str, None]) -> Option:
    """Returns the items of one line, each with its colour or None."""
    option: dict[str, str | None] = {}
    for word in words:
        item, colon, colour = word.partition(":")
        if item not in primary and item not in secondary:
            if word.startswith("$") or re.search(r"\|-?\d", word):
                raise InputError("costs are not supported")
            if re.fullmatch(r"c|\W.*", next(iter(primary), "")) or not words[0][0].isalnum():
                raise InputError(f"unknown item {brief(item)}; a comment starts with '|' or '//'")
            raise unknown("item", item, [*primary, *secondary][:_MAX_NAMES_COMPARED])
        if item in option:
            raise InputError(f"the option has the item {brief(item)} twice")
        if colon and (item in primary or not colour):
            raise InputError(f"{brief(word)}: only a secondary item takes a colour, after its ':'")
        option[item] = colour or None
    return option


def from_model(model: Problem) -> ExactCover:
    """Converts a model that is an exact cover: constraints become items, and variables options."""
    primary: dict[str, tuple[int, int]] = {}
    options: dict[int, dict[str, str | None]] = {variable: {} for variable in model.shown}
    # A reader ignores an option without a primary item. So "at most one" becomes a secondary item
    # only if each of its variables is also in a constraint with a lower bound.
    needed = {variable for c in model.constraints if c.low for variable in c.literals}
    forbidden = {variable for c in model.constraints if not c.high for variable in c.literals}
    secondary = []
    for number, (literals, low, high) in enumerate(model.constraints, 1):
        if high == 0:
            continue
        if (low, high) == (0, 1) and needed.issuperset(literals):
            secondary.append(f"i{number}")
        else:
            primary[f"i{number}"] = low, high
        for variable in literals:
            options[variable][f"i{number}"] = None
    kept = {variable: option for variable, option in options.items() if variable not in forbidden}
    for variable, option in kept.items():
        if not option:  # The variable is in no constraint, so it gets an optional primary item.
            primary[f"v{variable}"] = 0, 1
            option[f"v{variable}"] = None
    return ExactCover(primary or {"none": (0, 1)}, secondary, kept)


def write(cover: ExactCover) -> str:
    items = [
        name if (low, high) == (1, 1) else f"{low}:{high}|{name}"
        for name, (low, high) in cover.primary.items()
    ]
    if cover.secondary:
        items += ["|", *cover.secondary]
    lines = [" ".join(words) for words in (items, *map(_words, cover.options.values()))]
    if any(printable(line) != line for line in lines):
        # Backslashes are doubled too, so that no two names become one.
        lines = [printable(line.replace("\\", "\\\\")) for line in lines]
    return "".join(line + "\n" for line in lines)
