"""Planning a study: how many units, which ones, and simulated coders."""
