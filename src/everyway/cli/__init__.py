"""The command line: it parses arguments, runs a command, and writes the output.

main.py is the entry point, and finds the command through everyway/registry.py. A command is
declared with command.py, loads its puzzle with inputs.py and writes with output.py. The basic
commands are in searching.py and showing.py, and the others are in `questions` and `proof`.

A *stop* is an early end of the work, by Ctrl-C, the time limit or the memory cap. The exit code is
1 for a failed check, 2 for bad input, 3 if a limit was reached, and 130 after Ctrl-C.
"""
