"""The command line: it parses arguments, runs a command, and writes the output.

main.py is the entry point, and commands.py lists the commands. replying.py runs every command that
is a question; searching.py, showing.py and checking.py run the others.
"""
