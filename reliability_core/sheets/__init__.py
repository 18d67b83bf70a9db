"""From bytes to tables, to a reading of each table, to ``Ratings``, with a log of what was done."""
