"""Every kind of file opens in the site as natively, though it has only a part of each library."""

import gzip
import json

from catan.analysis import format_record
from tests.catan.openhex.games import played
from tests.catan.web.positions import random_game
from tests.colonist_bridge.made_up import Taped, har, socket_entry
from tests.site.hosting import ROOT
from tests.site.probe import Probe


def opened(files):
    """Each file's game as a record, or the reason why it is refused."""
    from catan.analysis import format_record
    from colonist_bridge import load_games

    def text_of(data):
        try:
            return format_record(load_games(bytes.fromhex(data))[-1].open())
        except ValueError as error:
            return str(error)

    return {name: text_of(data) for name, data in files.items()}


def games_read_again(text):
    """How often My games reads a stored game, in one visit and then in the next."""
    from catan.analysis.records.folders import games_folder
    from catan.web import library
    from search.support.folders import user_folder
    from search.web.site.folder import Folder

    folder, facts, reads = Folder(user_folder(), games_folder(), ".jsonl"), library._facts, []
    library._facts = lambda path: reads.append(path) or facts(path)
    folder.add("a.jsonl", text.encode())
    counts = []
    for _ in range(2):
        library.GamesLibrary().entry("a.jsonl")
        counts.append(len(reads))
        folder.take(folder.changes())
    return counts


def test_files_open_as_natively_and_are_listed_from_the_cache(built_site, context):
    text, taped = format_record(random_game(9, ("Zoë", "René"))), Taped.played(1, points=3)
    text = text.replace("\\u00eb", "ë").replace("\\u00e9", "é")
    sound = {
        **{path.name: path.read_bytes() for path in ROOT.glob("tests/samples/[cpr][aoe]*-v*")},
        **{name: text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
        "gzip": gzip.compress(text.encode()),
        "replay": json.dumps(taped.replay()).encode(),
        "har": json.dumps(har(socket_entry(taped.bodies(0)))).encode(),
        "openhex": json.dumps(played(2).log()).encode(),
    }
    bad = {"text": b"shopping list", "binary": bytes(range(256)), "cut": sound["har"][:200]}
    files = {name: data.hex() for name, data in (sound | bad).items()}
    expected = opened(files)
    assert [name for name, text in expected.items() if not text.startswith("{")] == list(bad)
    with Probe(context) as probe:
        context.homes.append(probe.url)
        assert probe.call(opened, files) == expected
        assert probe.call(games_read_again, text) == [1, 1]
