"""A game or a position as the fragment of an address. A browser sends no fragment to a server."""

import base64
import gzip
import re
import zlib

from catan.analysis.records.record import Record
from catan.analysis.records.record_format import MAX_BYTES, format_record
from catan.engine.position_text import format_position

LONGEST = 1 << 20  # characters; a game of four takes about 6,000
_GAME = re.compile(rb"(?:#|%23)game(?:=|%3[dD])([\w-]*)")
_DAMAGED = "this link is cut off or damaged: ask for all of it"


def position_fragment(record: Record) -> str:
    return f"#{format_position(record.start)}"


def game_fragment(record: Record) -> str:
    packed = gzip.compress(format_record(record).encode(), mtime=0)
    return f"#game={base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def file_in(text: bytes) -> bytes | None:
    """The gzipped record in a game's link, alone or among other words. None if there is no link."""
    if len(text) > LONGEST or text.lstrip()[:1] in b"[{" or not (found := _GAME.search(text)):
        return None
    # A cut may leave a last character that is no whole byte.
    code = found[1][:-1] if len(found[1]) % 4 == 1 else found[1]
    packed = base64.urlsafe_b64decode(code + b"==")
    unpacker = zlib.decompressobj(wbits=31)
    try:
        unpacker.decompress(packed, MAX_BYTES + 1)
    except zlib.error:
        raise ValueError(_DAMAGED) from None
    if not unpacker.eof and not unpacker.unconsumed_tail:
        raise ValueError(_DAMAGED)
    return packed
