"""Solves a game by a search of its states. No model is built, and no horizon is needed."""

from collections.abc import Callable, Iterator

from everyway.backends import Backend
from everyway.backends.plan import Batch
from everyway.families.puzzle import Solution
from everyway.games.findings import Findings
from everyway.games.plays import Plays
from everyway.games.states.graph import StateGraph, Survey
from everyway.games.timeline import Turn
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.progress import Meter
from everyway.support.errors import CheckFailed
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Census, ListedCensus


class Exploration:
    """`decoder` is the caller's, if the game comes with its horizon."""

    def __init__(
        self, known: Findings, options: Options, meter: Meter, decoder: Decoder | None
    ) -> None:
        self._known, self._game, self._options = known, known.searched, options
        self._meter, self._decoder = meter, decoder

    def run(
        self, backend: Backend, beside: Callable[[], None], *, listing: bool
    ) -> Iterator[Solution]:
        """Every solution to list. Raises Cancelled unless the counts are then complete.

        `beside` is called often, until the solutions are known.
        """

        def poll() -> None:
            self._known.states = graph.states if graph else 0
            self._meter.poll()
            if self._known.searched is game:
                beside()

        game, options, graph = self._game, self._options, None
        paths = listing and not game.shortest
        survey = Survey(game.shortest, paths, options.pruning, options.memory, poll)
        graph = backend.graph(game, survey)
        yield from (self._plays if game.shortest else self._finals)(graph, listing)
        if not graph.finals.all:
            self._known.find_none(is_exhausted=graph.is_exhausted)

    def _layers(self, graph: StateGraph) -> Iterator[None]:
        """Yields once the start, and then each further layer, is whole."""
        known, has_grown = self._known, True
        try:
            while has_grown:
                if self._game.shortest:
                    known.at_least = max(graph.depth + (not graph.finals.all), graph.at_least)
                yield
                graph.survey.poll()
                has_grown = graph.grow(self._game.most_moves)
        finally:
            known.states = graph.states

    def _plays(self, graph: StateGraph, listing: bool) -> Iterator[Solution]:
        known = self._known
        for _ in self._layers(graph):
            pass
        if not graph.finals.all:
            return
        known.searched = self._game.aiming_at(graph.depth, exact=True)
        counts = (plays := Plays(graph)).counts()
        if listing:
            decoder, census = self._census()
            for key in plays.least_members():
                yield from decoder.decode(Batch(found=[key]), census, self._meter, replay=True)
                self._meter.poll()
            if (census.all, census.rotations, census.distinct) != counts:
                raise CheckFailed(f"{self._game.name}: the list of plays differs from their count")
        known.counts = counts

    def _finals(self, graph: StateGraph, listing: bool) -> Iterator[Solution]:
        known, game, listed = self._known, self._game, 0
        decoder, census = self._census() if listing else (None, None)
        for _ in self._layers(graph):
            known.counts = census or graph.finals
            while decoder and census and listed < graph.finals.distinct:
                path, listed = [game.start, *graph.path_to_final(listed)], listed + 1
                least = min(game.group.orbit(path[-1]))
                moves = game.moves_to(game.facts_of(least), game.moves_through(map(Turn, path)))
                batch = Batch(found=[least], moves=moves)
                yield from decoder.decode(batch, census, self._meter, replay=True)
                self._meter.poll()
        known.searched = game.within(graph.depth)
        if graph.keeps_moves and graph.is_graded:
            graph.count_plays()
            known.orders = graph.plays(game.start, 0)

    def _census(self) -> tuple[Decoder, Census]:
        """A decoder, and a census that takes the least member of each orbit."""
        decoder = self._decoder or Decoder(self._known.searched, None, self._meter.deadline)
        census = ListedCensus(decoder.listed_group, [Case(Part())], self._options.symmetry)
        self._known.counts = census
        return decoder, census
