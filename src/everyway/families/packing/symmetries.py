"""Finds the symmetries of a packing.

A motion of the board is a symmetry if it maps the footprints of each piece to those of a piece that
the rules treat alike. That may be another piece: a mirror turns a one-sided L into a one-sided J.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product, repeat

from everyway.families.packing.footprints import ByPiece, Footprint, Footprints, as_footprints
from everyway.families.packing.spec import Piece, PieceGroup, Spec
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.symmetry.declared import Renumbering
from everyway.symmetry.group import Permutation, Signed, Symmetry, products

Pairing = Mapping[str, str]  # the piece that each piece turns into
# A piece's footprints, with its count and any rim condition.
PieceKind = tuple[frozenset[Footprint], object]
Twins = list[str]  # pieces of one kind that no condition tells apart
# For each symmetry found so far, its permutation of the pieces. The key is its permutation of the
# cells, with whether it is a reflection.
Effects = dict[Signed, Permutation]

# Looking up one image of each piece rejects most motions early. That takes time quadratic in the
# number of pieces, so it is done only for fewer than this.
_MOST_PIECES_TO_SAMPLE = 50


def find(spec: Spec, footprints: Footprints, groups: Sequence[PieceGroup] = ()) -> list[Symmetry]:
    """Returns generators of the symmetries that also map the `groups` of pieces to each other."""
    cells = tuple(sorted(spec.cells))
    names = tuple(piece.name for piece in spec.pieces)
    kinds = _kinds(spec, footprints.by_piece)
    # A generator permutes the cells and the pieces together, with the cells numbered first.
    number = {thing: number for number, thing in enumerate((*cells, *names))}
    effects: Effects = {(tuple(range(len(cells))), False): ()}
    generators: list[Signed] = []
    symmetries = []
    for motion, moved in spec.board_motions():
        on_cells = tuple(map(number.__getitem__, moved.values()))
        if (on_cells, motion.mirror) in effects:  # It is a product of those found so far.
            continue
        ranks = [footprints.rank[moved[cell]] for cell in footprints.scan]
        turned = _turned(footprints.by_piece, kinds, ranks)
        if turned is None:
            continue
        for becomes in _pairings(spec, kinds, turned):
            if not _keeps(groups, becomes):
                continue
            generator = (*on_cells, *(number[becomes[name]] for name in names)), motion.mirror
            if larger := _effects([*generators, generator], len(cells)):
                effects = larger
                generators.append(generator)
                symmetries.append(_on_placements(footprints, turned, becomes, motion.mirror))
                break
    return symmetries


def _keeps(groups: Sequence[PieceGroup], becomes: Pairing) -> bool:
    """Returns whether the pairing of the pieces maps the groups to the groups."""
    images = (frozenset((becomes[name], n) for name, n in group.items()) for group in groups)
    return Counter(images) == Counter(frozenset(group.items()) for group in groups)


def _on_placements(
    footprints: Footprints, turned: ByPiece, becomes: Pairing, mirror: bool
) -> Symmetry:
    """Returns the symmetry that maps each piece's footprints to those of the piece it becomes."""
    permutation = [0] * (len(footprints.in_order) + 1)
    numbers = footprints.numbers
    for name, originals in footprints.by_piece.items():
        old, new = numbers[name], numbers[becomes[name]]
        for footprint, image in zip(originals, turned[name], strict=True):
            permutation[old[footprint]] = new[image]
    return Symmetry(Renumbering(footprints.placements, tuple(permutation)), mirror)


def _kinds(spec: Spec, footprints: ByPiece) -> dict[PieceKind, list[Twins]]:
    """Sorts the pieces by kind, and the pieces of each kind into lists of twins.

    Pieces that are described differently are of one kind if they have the same footprints.
    """
    kept_from = defaultdict(set)
    for name, other in spec.apart:
        kept_from[name].add(other)

    def are_twins(a: str, b: str) -> bool:
        alike_among_copies = (a in kept_from[a]) == (b in kept_from[b])
        return alike_among_copies and kept_from[a] ^ kept_from[b] <= {a, b}

    def sort(pieces: Sequence[Piece]) -> dict[PieceKind, list[Twins]]:
        kinds: dict[PieceKind, list[Twins]] = defaultdict(list)
        for piece in pieces:
            traits = piece.low, piece.high, piece.name in spec.rim
            sets = kinds[frozenset(footprints[piece.name]), traits]
            for twins in sets:
                if are_twins(twins[0], piece.name):
                    twins.append(piece.name)
                    break
            else:
                sets.append([piece.name])
        return kinds

    kinds = sort(spec.pieces)
    if all(len(sets) == 1 for sets in kinds.values()):
        return kinds
    # Several pairings may fit, and the first is taken. So the pieces are sorted by shape, to make
    # the result independent of their order in the file.
    poses = {piece.name: sorted(map(repr, piece.poses(spec.grid))) for piece in spec.pieces}
    return sort(sorted(spec.pieces, key=lambda piece: (piece.orient, poses[piece.name])))


def _turned(
    footprints: ByPiece, kinds: Mapping[PieceKind, object], ranks: Sequence[int]
) -> ByPiece | None:
    """Returns each footprint's image, or None if a sample shows that the motion is no symmetry.

    `ranks[r]` is the rank of the cell to which the motion takes the cell of rank r.
    """

    def images(originals: Iterable[Footprint]) -> list[Footprint]:
        return [*cancellable(as_footprints(map(map, repeat(ranks.__getitem__), originals)))]

    samples = images(originals[0] for originals in footprints.values() if originals)
    placed = (any(sample in originals for originals, _ in kinds) for sample in samples)
    if len(samples) < _MOST_PIECES_TO_SAMPLE and not all(placed):
        return None
    return {name: images(originals) for name, originals in footprints.items()}


def _pairings(
    spec: Spec, kinds: Mapping[PieceKind, list[Twins]], turned: ByPiece
) -> Iterator[Pairing]:
    """Yields the ways to map each piece to one that has its turned footprints and the same rules.

    A list of twins is mapped to another in order.
    """
    choices = []
    for (_, traits), sets in kinds.items():
        images = kinds.get((frozenset(turned[sets[0][0]]), traits), [])
        choices += [(twins, [i for i in images if len(i) == len(twins)]) for twins in sets]
    if not all(images for _, images in choices):
        return
    if not spec.apart:
        yield {a: b for twins, (image,) in choices for a, b in zip(twins, image, strict=True)}
        return
    # Search depth first, starting with the twins that have the fewest possible images. A partial
    # pairing is kept only if two pieces must stay apart exactly when their images must.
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
            extended = becomes | dict(zip(twins, image, strict=True))
            pairs = product(twins, extended)
            if all(
                ((a, b) in spec.apart) == ((extended[a], extended[b]) in spec.apart)
                for a, b in pairs
            ):
                partial.append((done + 1, extended))


def _effects(generators: Sequence[Signed], cells: int) -> Effects | None:
    """Returns the effects of all products of the generators. `cells` is the number of cells.

    It returns None if two products move the cells alike and the pieces differently, since
    exchanging pieces without moving the board is not counted as a symmetry.
    """
    effects: Effects = {}
    for element, mirror in products(generators, len(generators[0][0])):
        if effects.setdefault((element[:cells], mirror), element[cells:]) != element[cells:]:
            return None
    return effects
