"""Commands for developing Planewright. Start with `python3 tools/dev.py --help`."""
