from collections.abc import Iterable, Sequence

def refute(variables: int, clauses: Iterable[Sequence[int]], chunks: Iterable[bytes]) -> None:
    """Raises ValueError, with the reason, unless the chunks are a refutation of the clauses."""
