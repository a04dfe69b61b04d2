"""Tree search for games of one or two seats, with chance and hidden information."""
