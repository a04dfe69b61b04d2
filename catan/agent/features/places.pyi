from catan.agent.game import CatanGame
from search.encoder import Encoder

class PlacesEncoder(Encoder):
    def __init__(self, game: CatanGame) -> None: ...
