"""The same as `tablegraph train`."""

import sys

from tablegraph.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
