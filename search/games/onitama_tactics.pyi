from search.encoder import Encoder
from search.games.onitama import Onitama

class TacticsEncoder(Encoder):
    def __init__(self, game: Onitama) -> None: ...
