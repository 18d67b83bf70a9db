"""Changes to a study's files and to how they are read. Each gives a new study."""
