"""The limits on the size of an input. The manual lists them, and a test keeps the two in step.

Most are there so that a mistaken or hostile input is refused at once, before it takes all the time
or the memory.
"""

from everyway.support.errors import InputError

FILE_BYTES = 16_000_000  # in any file, also after it is unpacked
TOML_BYTES = 500_000  # in a TOML file, which is slower to parse
CELLS = 100_000  # on a board
PICTURE_AREA = 1_000_000  # positions in a picture, including the empty ones
PIECE_CELLS = 20_000  # in all the pieces together
COUNT = 1_000_000  # any number of things that a user asks for, such as copies or samples
VARIABLES = 500_000  # in a model
LITERALS = 10_000_000  # in all the constraints of a model
CLAUSES = 10_000_000  # in a model's CNF encoding
HOLES = 400  # on a board of Neighbours or of sliding blocks
SHIFTED = 1_048_576  # shifts times cells: on a board that wraps, each shift moves every cell
COLOURS = 64  # in a Neighbours puzzle
PLACES = 10_000  # in a game
MOVES = 500_000  # moves and goals that a game declares
COST = 10**9  # of one move of a game
SYMMETRIES = 10**15  # elements of a group
DOMAIN = 100_000  # values of an integer that needs a variable for each, as some symmetries do
PRODUCT = 2**33  # a product of two wide integers, beyond which a search of clauses is hopeless
SUM = 10**18  # the size of a linear sum, which must fit a solver's 64 bits

# For taking assemblies apart. The first three keep the distance between two pieces within 16 bits.
BOARD_APART = 1_000  # cubes along a side of the board
PIECE_APART = 60  # cubes along a side of a piece
PIECES_APART = 256  # pieces in an assembly
GROUPS = 64  # groups of pieces that may stay together; each is a bit of one word

# For the editor, whose page draws every position of a picture and every piece.
EDITED_POSITIONS = 10_000  # in one picture, including the empty ones
EDITED_SIDE = 200  # positions along a side of a picture
EDITED_PIECES = 500
REQUEST_BYTES = 4_000_000  # in what the page sends

CERTIFIED = 100_000  # distinct solutions in a certificate
PROOF_MB = 1_000  # the default limit on the size of a proof
PROOF_SECONDS = 3_600  # the default limit on the time to write a certificate


def require(amount: int, limit: int, what: str) -> None:
    """Raises InputError if the amount is past the limit. `what` names the things, in the plural."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**18 else "over 10^18"
        raise InputError(f"too many {what}: {shown}, and the limit is {limit:,}")
