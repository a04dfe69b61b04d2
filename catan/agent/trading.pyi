from typing import final

from catan.agent.appraiser import Appraiser

@final
class CatanTrader(Appraiser): ...
