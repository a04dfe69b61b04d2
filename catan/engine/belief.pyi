from typing import final

@final
class Beliefs: ...
