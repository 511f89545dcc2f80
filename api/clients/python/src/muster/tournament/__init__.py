"""A round robin among bots, each of which is a command. Run it as `python -m muster.tournament`."""
