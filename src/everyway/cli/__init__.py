"""The command line: it parses arguments, runs a command, and writes the output.

main.py is the entry point, and finds the command through everyway/registry.py. A command is
declared with command.py, loads its puzzle with inputs.py and writes with output.py. The basic
commands are in searching.py and showing.py, and the others are in `questions` and `proof`.
"""
