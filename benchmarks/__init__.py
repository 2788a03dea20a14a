"""Times Planewright beside the other ways of doing each job. Run it with `python3 tools/dev.py bench`."""
