"""In how many ways can this puzzle be solved, and what are they?

    import everyway

    print(everyway.count("tetromino"))
    for solution in everyway.solutions("neighbours"):
        print(solution)

The public names are listed in __init__.pyi, where type checkers see them too. Each is imported when
it is first used, which keeps the command quick to start.
"""

import os
from importlib import import_module

__version__ = "1.0.0"


def _read_stub() -> tuple[dict[str, str], list[str]]:
    """Returns the module of each public name, and the names of the questions' modules."""
    modules, questions = {}, []
    with open(os.path.join(os.path.dirname(__file__), "__init__.pyi"), encoding="utf-8") as stub:
        imports = [line.split() for line in stub if line.startswith("from everyway.")]
    for _, module, _, name, *rest in imports:
        if rest[:1] == ["as"]:
            modules[name] = module
        if module.startswith("everyway.questions."):
            questions.append(module.rpartition(".")[2])
    return modules, questions


_MODULES, _QUESTIONS = _read_stub()
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'everyway' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
