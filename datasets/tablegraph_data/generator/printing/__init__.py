"""Printed lines with known text, from which the recogniser learns."""
