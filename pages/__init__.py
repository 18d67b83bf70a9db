"""The pages of the dashboard. They collect choices, call the core and show what it returns."""
