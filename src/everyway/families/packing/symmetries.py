"""Finds a packing's symmetries from its board and from where its pieces can lie."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product, repeat

from everyway.families.packing.places import ByPiece, Place, Places, as_places
from everyway.families.packing.spec import Piece, Spec
from everyway.solids.slides import Group
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.symmetry.group import Permutation, Renumbering, Signed, Symmetry, products

Becomes = Mapping[str, str]  # the piece that each piece turns into
Kind = tuple[frozenset[Place], object]  # a piece's placements, and its other traits
Twins = list[str]  # pieces of one kind that no condition tells apart
# For each motion of the cells, how it permutes the pieces. Cells are numbered first, then pieces.
Effects = dict[Signed, Permutation]

_FEW_PIECES = 50  # testing a sample of each is quadratic, so it pays only below this


def find(spec: Spec, places: Places, groups: Sequence[Group] = ()) -> list[Symmetry]:
    """Generators, which also map these groups of pieces to each other.

    A motion that is a product of those found so far needs no test.
    """
    cells, names = tuple(sorted(spec.cells)), tuple(piece.name for piece in spec.pieces)
    kinds = _kinds(spec, places.by_piece)
    number = {thing: number for number, thing in enumerate((*cells, *names))}
    effects: Effects = {(tuple(range(len(cells))), False): ()}
    generators: list[Signed] = []
    symmetries = []
    for motion, moved in spec.board_motions():
        on_cells = tuple(map(number.__getitem__, moved.values()))
        if (on_cells, motion.mirror) in effects:
            continue
        ranks = [places.rank[moved[cell]] for cell in places.scan]
        if (turned := _turned(places.by_piece, kinds, ranks)) is None:
            continue
        for becomes in _pairings(spec, kinds, turned):
            if not _keeps(groups, becomes):
                continue
            generator = (*on_cells, *(number[becomes[name]] for name in names)), motion.mirror
            if larger := _effects([*generators, generator], len(cells)):
                effects = larger
                generators.append(generator)
                symmetries.append(_on_placements(places, turned, becomes, motion.mirror))
                break
    return symmetries


def _keeps(groups: Sequence[Group], becomes: Becomes) -> bool:
    images = (frozenset((becomes[name], n) for name, n in group.items()) for group in groups)
    return Counter(images) == Counter(frozenset(group.items()) for group in groups)


def _on_placements(places: Places, turned: ByPiece, becomes: Becomes, mirror: bool) -> Symmetry:
    """The symmetry that takes each piece's places to those of the piece that it becomes."""
    permutation, numbers = [0] * (len(places.in_order) + 1), places.numbers
    for name, own in places.by_piece.items():
        old, new = numbers[name], numbers[becomes[name]]
        for place, image in zip(own, turned[name], strict=True):
            permutation[old[place]] = new[image]
    return Symmetry(Renumbering(places.placements, tuple(permutation)), mirror)


def _kinds(spec: Spec, places: ByPiece) -> dict[Kind, list[Twins]]:
    """The pieces, by kind. Pieces that differ on paper may still have the same placements."""
    shunned = defaultdict(set)
    for name, other in spec.apart:
        shunned[name].add(other)

    def are_twins(a: str, b: str) -> bool:
        both = {a, b}
        return shunned[a] - both == shunned[b] - both and (a in shunned[a]) == (b in shunned[b])

    def sort(pieces: Sequence[Piece]) -> dict[Kind, list[Twins]]:
        kinds: dict[Kind, list[Twins]] = defaultdict(list)
        for piece in pieces:
            traits = piece.low, piece.high, piece.name in spec.rim
            sets = kinds[frozenset(places[piece.name]), traits]
            if (twins := next((t for t in sets if are_twins(t[0], piece.name)), None)) is None:
                sets.append(twins := [])
            twins.append(piece.name)
        return dict(kinds)

    kinds = sort(spec.pieces)
    if all(len(sets) == 1 for sets in kinds.values()):
        return kinds
    # Several pairings may fit, and the first is taken, so the order must not be the file's.
    poses = {piece.name: sorted(map(repr, piece.poses(spec.grid))) for piece in spec.pieces}
    return sort(sorted(spec.pieces, key=lambda piece: (piece.orient, poses[piece.name])))


def _turned(places: ByPiece, kinds: Mapping[Kind, object], ranks: Sequence[int]) -> ByPiece | None:
    """The image of each place; or None, if a few already show that the motion fails."""

    def images(own: Iterable[Place]) -> list[Place]:
        return [*cancellable(as_places(map(map, repeat(ranks.__getitem__), own)))]

    samples = images(own[0] for own in places.values() if own)
    placed = (any(sample in own for own, _ in kinds) for sample in samples)
    if len(samples) < _FEW_PIECES and not all(placed):
        return None
    return {name: images(own) for name, own in places.items()}


def _pairings(spec: Spec, kinds: Mapping[Kind, list[Twins]], turned: ByPiece) -> Iterator[Becomes]:
    """The ways to turn each piece into one that is treated just alike. Twins pair off in order."""
    choices = []
    for (_, traits), sets in kinds.items():
        images = kinds.get((frozenset(turned[sets[0][0]]), traits), [])
        choices += [(twins, [i for i in images if len(i) == len(twins)]) for twins in sets]
    if not all(images for _, images in choices):
        return
    if not spec.apart:
        yield {a: b for twins, (image,) in choices for a, b in zip(twins, image, strict=True)}
        return
    choices.sort(key=lambda choice: len(choice[1]))
    partial: list[tuple[int, dict[str, str]]] = [(0, {})]
    while partial:
        check_cancelled()
        done, becomes = partial.pop()
        if done == len(choices):
            yield becomes
            continue
        twins, images = choices[done]
        for image in reversed([image for image in images if image[0] not in becomes.values()]):
            more = becomes | dict(zip(twins, image, strict=True))
            pairs = product(twins, more)
            if all(((a, b) in spec.apart) == ((more[a], more[b]) in spec.apart) for a, b in pairs):
                partial.append((done + 1, more))


def _effects(generators: Sequence[Signed], cells: int) -> Effects | None:
    """All products; or None, if two of them move the cells alike and the pieces differently."""
    effects: Effects = {}
    for element, mirror in products(generators, len(generators[0][0])):
        if effects.setdefault((element[:cells], mirror), element[cells:]) != element[cells:]:
            return None
    return effects
