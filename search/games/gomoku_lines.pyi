from search.encoder import Encoder
from search.games.gomoku import Gomoku

class LinesEncoder(Encoder):
    def __init__(self, game: Gomoku) -> None: ...
