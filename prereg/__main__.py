"""Runs the command line for `python -m prereg`."""

from prereg.cli import main

raise SystemExit(main())
