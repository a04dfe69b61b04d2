"""One page's session in a Web Worker, where no thread can be started."""

import asyncio
import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar, get_args

from search.support.cli import explain
from search.web import protocol
from search.web.lobby import Lobby
from search.web.site.folder import Folder
from search.web.site.helpers import Helpers
from search.web.view import M, S

T = TypeVar("T")

_COMMANDS = {
    name: command
    for command in get_args(protocol.Command)
    for name in get_args(command.__annotations__["type"])
}
_FREQUENT = ("analysis", "progress", "review")  # messages that follow no change to a file


def _read_command(text: str) -> protocol.Command:
    """Only our own page can send one, so the site is spared the megabytes that would check it."""
    fields = json.loads(text)
    command: protocol.Command = _COMMANDS[fields["type"]](**fields)
    return command


class Host(Generic[S, M]):
    """Takes what the page sends, and gives `post` the replies. static/types.d.ts has both."""

    def __init__(
        self,
        lobby: Lobby[S, M],
        folder: Folder,
        helpers: Helpers,
        post: Callable[[Mapping[str, Any]], None],
    ) -> None:
        self._lobby, self._folder, self._helpers, self._post = lobby, folder, helpers, post
        asyncio.get_running_loop().run_in_executor = self._run  # type: ignore[method-assign, assignment]

    def _run(self, _: object, work: Callable[..., T], *arguments: object) -> asyncio.Task[T]:
        """What would go to a thread. As a task of its own, it lets the page's messages in first."""
        return asyncio.create_task(self._helpers.run(partial(work, *arguments)))

    async def receive(self, letter: Mapping[str, Any]) -> None:
        match letter:
            case {"files": files}:
                self._folder.take(files)
            case {"place": place, "taken": taken}:
                self._session = self._lobby.enter(place, self._send, taken, _read_command)
            case {"command": command}:
                await self._session.receive(command)
                self._tell()
            case {"export": _}:
                self._tell(exported=self._folder.export())
            case {"import": name, "data": data}:
                try:
                    self._tell(imported=self._folder.add(name, data))
                except ValueError as error:
                    self._send(
                        {"type": "error", "message": f"Could not import {name}: {explain(error)}"}
                    )

    def _send(self, message: protocol.Message) -> None:
        if message["type"] in _FREQUENT:
            self._post({"message": protocol.write_message(message), "changes": []})
        else:
            self._tell(message=protocol.write_message(message))

    def _tell(self, **news: object) -> None:
        """The page stores the changes before it shows the news."""
        self._post({**news, "changes": self._folder.changes()})
