"""What people open in place of a game file, and what to tell them."""

import re

from catan.analysis.records.words import safe_text

HOW_TO_EXPORT = (
    "press F12, choose Network, reload the page, wait for the board, and press Export HAR. "
    "Then open that file"
)
WHAT_OPENS = (
    "What opens is a game record, a colonist.io replay, capture or HAR export, an OpenHex log, "
    "or a position's text, which starts with catan1/, catan2/ or catan3/"
)
LINK = re.compile(r"https?://\S|\bcolonist\.io/", re.IGNORECASE)
LOG_LINE = re.compile(
    r" (placed an? |built an? |rolled\b|got\b|stole\b|received starting|moved robber)", re.I
)
MARKUP = re.compile(r"[\s\ufeff]*<")
ABOVE_JSON = re.compile(r'[\s\ufeff]*(\S.{0,200})\n\s*[\[{]\s*["{]')  # a comment, or a fence
ERROR_KEYS = ("error", "errors", "message", "detail", "title", "status", "statusCode")


def explain_text(text: str) -> str:
    """For a text that is neither JSON nor a position."""
    if MARKUP.match(text):
        return (
            "this is a web page or XML, and a saved page does not hold the game. Open the game or "
            f"its replay in your browser, {HOW_TO_EXPORT}"
        )
    if extra := ABOVE_JSON.match(text):
        return f'"{safe_text(extra[1], 30)}" is not JSON: delete all that stands around the JSON'
    if len(set(LOG_LINE.findall(text))) > 1:
        return (
            "this is the text of a game's log, which does not say where the pieces are. Open the "
            f"game's replay on colonist.io, {HOW_TO_EXPORT}"
        )
    if LINK.search(text) and len(text) < 1000:
        if "colonist.io" not in text.lower():
            return f"this is a link, and nothing is downloaded: save the file first. {WHAT_OPENS}"
        return (
            "this is a link to colonist.io, and nothing is downloaded from there. Open the link in "
            f"your browser, {HOW_TO_EXPORT}"
        )
    return f'this text, "{safe_text(text, 30)}", is not a game or a position. {WHAT_OPENS}'


def explain_json(value: object) -> str:
    """For a JSON value in which no game was found."""
    if isinstance(value, dict):
        if {"events", "initialState"} <= value.keys():
            return "this is only a replay's eventHistory, without its players and settings"
        if {"mapState", "currentState"} <= value.keys():
            return "this is only a snapshot's gameState, without its players and settings"
        if said := [str(value[key])[:200] for key in ERROR_KEYS if value.get(key)]:
            return f"this is an error page, not a game. It says: {safe_text('; '.join(said), 200)}"
    return "this is not a game record, a colonist.io replay, a capture or a HAR export"
