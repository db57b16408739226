"""One module a subcommand. Each has `add_arguments` and `run`, and loads heavy libraries only inside `run`."""
