"""The front door. Each function builds a project and asks its ``Analysis``, as the command and the pages do."""
