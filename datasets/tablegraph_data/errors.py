"""Mistakes that a user can mend. Each message names the cause and the remedy."""


class InputError(ValueError):
    """Bad input or data. The command line prints the message and exits with status 1."""


class UsageError(InputError):
    """A wrong call or setting. The command line prints the message and exits with status 2."""
