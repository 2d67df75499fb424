"""The method that solves a game by a search of its states. It needs no model."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

from everyway.backends import Backend, all_backends, auto, backend_named
from everyway.backends.plan import Batch
from everyway.families.puzzle import Solution
from everyway.games.plays import Plays
from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import StateGraph, Survey
from everyway.games.timeline import Spent, Turn
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.figures import GameFigures
from everyway.search.method import Method, Solutions
from everyway.search.options import Options
from everyway.support.errors import CheckFailed
from everyway.support.names import imported
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Census, ListedCensus
from everyway.symmetry.chain import TooLarge

# The kind of `StateGraph` that each back end's name stands for.
_GRAPHS = {
    "native": "everyway.games.states.compiled.Packed",
    "dfs": "everyway.games.states.layers.Layers",
}


def state_searcher(game: GamePuzzle, options: Options) -> Backend:
    """Returns the back end that searches the states under these options, or refuses them."""
    if options.scheduler:
        solvers = ", ".join(b.name for b in all_backends() if b.name not in _GRAPHS)
        fault = "a search of a game's states runs on no cluster"
        raise game.refusal(f"{fault}; leave that out, or choose one of {solvers}")
    return options.named_backend or backend_named(auto.STATE_SEARCHER)


def new_graph(backend: Backend, game: GamePuzzle, survey: Survey) -> StateGraph:
    """Returns the back end's graph of the game's states, which so far has only the start."""
    graph: StateGraph = imported(_GRAPHS[backend.name])(game, survey)
    return graph


class StateSearch(Method):
    """The method that grows the graph of a game's states, and reads the solutions off it."""

    puzzle: GamePuzzle
    _record: Callable[[], None] | None = None  # it stores the new layers in the checkpoint

    def solutions(self) -> Solutions:
        game, options, findings = self.puzzle, self.options, self.findings
        backend = state_searcher(game, options)
        findings.use(backend, None)
        if reason := game.obstacle():
            findings.reason, findings.searched = reason, game.within(0)
            return
        if game.is_past_limit:
            self._count_only_all(TooLarge())
        self.monitor.begin_search()
        graph = None

        def poll() -> None:
            findings.states = graph.states if graph else 0
            self.monitor.poll()
            if findings.searched is game:  # it is replaced once the solutions are known
                self._while_searching()

        # A checkpoint has the paths to the finals in any case, so that a listing can resume it.
        paths = not game.shortest and (self.request.wants_solutions or bool(options.checkpoint))
        graph = new_graph(
            backend, game, Survey(options, poll, game.shortest, game.most_moves, paths)
        )
        with ExitStack() as cleanup:
            if options.checkpoint:
                from everyway.games.states.checkpoint import StateCheckpoint

                checkpoint = StateCheckpoint(options.checkpoint, graph, backend.name)
                self._record = cleanup.enter_context(closing(checkpoint)).record
            try:
                yield from self._shortest_plays(graph) if game.shortest else self._finals(graph)
                if not graph.finals.all:
                    findings.reason = game.why_unsolvable(has_seen_all_states=graph.is_exhausted)
                    findings.searched = game.within(0)
            finally:  # These references would keep the states in memory.
                self._record = graph = None

    def _while_searching(self) -> None:
        """A subclass may do other work here. It is called often, until the solutions are known."""

    def _layers(self, graph: StateGraph) -> Iterator[None]:
        """Grows the graph, and yields whenever a layer is whole. The start is the first layer."""
        has_grown = True
        try:
            while has_grown:
                if self.puzzle.shortest:
                    least = graph.spent.cost if graph.finals.all else graph.at_least
                    self.findings.game = GameFigures(least, has_costs=self.puzzle.has_costs)
                if self._record:
                    self._record()
                yield
                graph.survey.poll()
                has_grown = graph.grow()
        finally:
            self.findings.states = graph.states

    def _shortest_plays(self, graph: StateGraph) -> Iterator[Solution]:
        for _ in self._layers(graph):
            pass
        if not graph.finals.all:
            return
        # With costs, the horizon is known only once the plays are counted. The optimum is proved
        # now.
        self.findings.searched = self.puzzle.at_optimum(graph.spent)
        plays = Plays(graph)
        self.findings.searched = self.puzzle.at_optimum(plays.best)
        counts = plays.counts()
        if self.request.wants_solutions:
            decoder, census = self._start_listing()
            for key in plays.least_members():
                yield from decoder.decode(Batch(found=[key]), census, self.monitor, replay=True)
                self.monitor.poll()
            if (census.all, census.rotations, census.distinct) != counts:
                raise CheckFailed(f"{self.puzzle.name}: the list of plays differs from their count")
        self.findings.counts = counts

    def _finals(self, graph: StateGraph) -> Iterator[Solution]:
        game = self.puzzle
        if self.request.wants_solutions:
            decoder, census = self._start_listing()
            listed = 0
            for _ in self._layers(graph):
                while listed < graph.finals.distinct:
                    yield from decoder.decode(_final(graph, listed), census, self.monitor, True)
                    listed += 1
                    self.monitor.poll()
        else:
            for _ in self._layers(graph):
                self.findings.counts = graph.finals
        self.findings.searched = game.within(graph.spent.moves)
        if graph.keeps_moves and graph.is_graded:
            graph.count_plays()
            self.findings.orders = graph.plays(game.start, Spent())

    def _start_listing(self) -> tuple[Decoder, Census]:
        """Returns a decoder, and a census that is to get the least member of each orbit."""
        deadline = self.monitor.deadline
        decoder = self.request.decoder or Decoder(self.findings.searched, None, deadline)
        census = ListedCensus(decoder.listed_group, [Case(Part())], self.options.symmetry)
        self.findings.counts = census
        return decoder, census


def _final(graph: StateGraph, number: int) -> Batch:
    """Returns a batch with the least state of the given orbit of finals, and a play to it."""
    game = graph.game
    path = [game.start, *graph.path_to_final(number)]
    least = min(game.group.orbit(path[-1]))
    moves = game.turned_to(game.facts_of(least), game.moves_through(map(Turn, path)))
    return Batch(found=[least], moves=moves)
