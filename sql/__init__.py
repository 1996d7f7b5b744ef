"""Schema, views, macros and steps, as SQL files."""
