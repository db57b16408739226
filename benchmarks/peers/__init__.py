"""The other table readers, at the best settings found for each. They run in .venv-peers."""
