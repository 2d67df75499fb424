"""In how many ways can this puzzle be solved, and what are they?

    import everyway

    print(everyway.count("tetromino"))
    for solution in everyway.solutions("neighbours"):
        print(solution)

Each public name is imported when it is first used, which keeps the command quick to start. Type
checkers cannot follow that, so they read __init__.pyi.
"""

from importlib import import_module

from everyway import registry

__version__ = "1.0.0"

# The public names of each module. The questions add theirs through the registry.
_PUBLIC = [
    ("counting", "count count_by solutions"),
    ("families.puzzle", "Puzzle Solution"),
    ("families.custom.puzzle", "Custom"),
    ("formats.loading", "from_table load neighbours packing read_table sliding"),
    ("games.game", "Game"),
    ("modelling.functions", "element if_else maximum minimum"),
    ("modelling.model", "Model"),
    ("modelling.rules", "Rules"),
    ("output.saving", "draw save"),
    ("pictures.geometry", "cell_geometry colour_code"),
    ("proof.certifying", "certify"),
    ("proof.checking", "check"),
    ("questions.estimate", "estimate"),
    ("search.result", "Result"),
    ("search.search", "Search"),
    ("support.errors", "CheckFailed EverywayError IllegalMove InputError ResourceError"),
    ("symmetry.group", "Symmetry"),
    ("symmetry.ready", "board_symmetries relabellings value_symmetries"),
    *((registry.module_of(name), entry.functions) for name, entry in registry.COMMANDS.items()),
]
_MODULES = {name: f"everyway.{module}" for module, names in _PUBLIC for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'everyway' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
