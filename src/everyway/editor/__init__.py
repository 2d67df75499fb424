"""The editor, in which a user draws a puzzle in the browser and sees its counts at once.

It knows puzzles only through the public API. The page in `page/` paints a *drawing* (drawing.py),
and sends all of it after each change. writing.py turns that into the keys of a puzzle file, and
patching.py changes just those keys in the file's text. That text is what is counted (counting.py)
and what is saved (storage.py), so the counts on the page are always those of the file.

reading.py makes the first drawing from a file. session.py has the history, view.py what the page is
told, and server.py the routes and their checks.
"""
