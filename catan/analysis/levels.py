"""The difficulty levels that both views offer, easiest first, as player specs."""

LEVELS = {
    "beginner": "heuristic",
    "casual": "nexus:0",
    "strong": "nexus:200",
    "expert": "nexus:20000",
}
DEFAULT_LEVEL = "expert"
