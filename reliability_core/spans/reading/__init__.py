"""Each format gives ``Marks``, and ``assemble`` checks them against the texts and makes ``Spans``."""
