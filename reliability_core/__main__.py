from reliability_core.cli import entry

entry()
