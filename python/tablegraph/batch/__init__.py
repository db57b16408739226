"""The work of `tablegraph extract`: from a list of inputs to files of results."""
