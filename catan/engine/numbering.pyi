from catan.engine.moves import Kind

FIRST_ACTION: dict[Kind, int]
CHANCE_KIND: dict[int, Kind]
