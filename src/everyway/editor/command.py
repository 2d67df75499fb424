"""The command edit."""

import threading
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress

from everyway.cli.command import JOBS, MEMORY, SET, TAKE_APART, Argument, command
from everyway.cli.console import note
from everyway.cli.inputs import search_options, set_values
from everyway.editor import versions
from everyway.editor.server import EditorServer
from everyway.editor.session import Session
from everyway.editor.storage import Storage
from everyway.support.errors import errors_at
from everyway.support.text import printable


@command(
    Argument("file", "a TOML file, which may be new; a BurrTools file; or a name", metavar="FILE"),
    Argument("--no-browser", "only print the page's address", action="store_true"),
    Argument(SET.name, "problem=N chooses a problem of a BurrTools file", **SET.settings),
    JOBS,
    MEMORY,
    TAKE_APART,
    formats=("toml",),
    output=Argument("--output", "save in this new file", metavar="FILE"),
)
def run_edit(arguments: Namespace) -> None:
    """Serves the editor until Ctrl-C."""
    storage = Storage(arguments.file, arguments.output, set_values(arguments))
    with errors_at(arguments.file):
        first = versions.from_text(storage.first_text)
    session = Session(storage, first, search_options(arguments, "on_progress", "on_note"))
    with closing(session.count), EditorServer(session) as server, suppress(KeyboardInterrupt):
        print(server.address, flush=True)
        note(f"Save writes {storage.path}; Ctrl-C ends the editor")
        if not arguments.no_browser:  # Opening some browsers returns only when they are closed.
            address = server.address_for_one_visit()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    if session.has_unsaved_work:
        note("the last changes were not saved, so the puzzle follows on standard output")
        print("\n".join(map(printable, session.version.text.splitlines())))
