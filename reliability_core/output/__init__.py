"""Figures, tables, reports, workbooks and the project file."""
