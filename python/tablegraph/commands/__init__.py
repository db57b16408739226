"""One module for each subcommand: `add_arguments(parser)` declares its options, and `run(args)` gives its exit status.

Each imports what is slow only once it runs, so that `--help` is quick.
"""
