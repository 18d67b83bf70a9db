"""A model against humans."""
