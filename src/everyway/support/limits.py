"""How large an input may be. docs/files.md lists these, and a test keeps the two in step."""

from everyway.support.errors import InputError

FILE_BYTES = 16_000_000
TOML_BYTES = 500_000
CELLS = 100_000
PICTURE_AREA = 1_000_000
PIECE_CELLS = 20_000
COUNT = 1_000_000
VARIABLES = 500_000
LITERALS = 10_000_000
CLAUSES = 10_000_000
HOLES = 400
SHIFTED = 1_048_576  # a board that wraps has a symmetry for each shift, and each moves each cell
COLOURS = 64
PLACES = 10_000
MOVES = 500_000
SYMMETRIES = 10**15
DOMAIN = 100_000
SUM = 10**18
# For taking apart. Within the first three, no two pieces get further apart than 16 bits can count.
BOARD_APART = 1_000
PIECE_APART = 60
PIECES_APART = 256
GROUPS = 64

CERTIFIED = 100_000
PROOF_MB = 1_000
PROOF_SECONDS = 3_600


def require(amount: int, limit: int, what: str) -> None:
    """Refuses an amount that is past its limit."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**18 else "over 10^18"
        raise InputError(f"too many {what}: {shown}, and the limit is {limit:,}")
