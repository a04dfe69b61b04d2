"""The levels' names, for a command that starts before the search is loaded."""

LEVEL_NAMES = ("beginner", "casual", "strong", "expert")
DEFAULT_LEVEL = "expert"
