"""One module for each command, with `add_arguments(parser)` and `run(args)`.

Its docstring is the command's help. It imports what it needs in `run`, so that --help is quick.
"""
