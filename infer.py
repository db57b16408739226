"""The same as `tablegraph extract`."""

import sys

from tablegraph.cli import main

if __name__ == "__main__":
    sys.exit(main(["extract", *sys.argv[1:]]))
