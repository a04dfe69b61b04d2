"""The keyboard in a pseudo-terminal. Run as a module, this file is the program under test."""

import pytest

from catan.terminal.keyboard import Keyboard
from tests.catan.terminal.terminal import CTRL_C, END, ESCAPE, LEFT, Terminal

MODULE = "tests.catan.terminal.test_keyboard"


def test_keys_have_names_and_the_terminal_is_restored():
    with Terminal(MODULE) as terminal:
        terminal.press("", "ready")
        terminal.press(f"aM7 \r\x7f{LEFT}\x1bOA{END}", "a M 7 space enter backspace left up end")
        terminal.press(ESCAPE, "end escape")
        terminal.press("\x04", "EOFError")
        terminal.press("an echo", "an echo")


@pytest.mark.parametrize(("keys", "shown"), [("", "ready"), ("!", "searching")])
def test_ctrl_c_interrupts_a_wait_and_a_search(keys, shown):
    with Terminal(MODULE) as terminal:
        terminal.press("", "ready")
        terminal.press(keys, shown)
        terminal.press(CTRL_C, "KeyboardInterrupt")


def main():
    from search import games
    from search.evaluator import RandomPlayout
    from search.mcts import Search

    try:
        with Keyboard() as keyboard:
            print("ready")
            while "!" not in (keys := keyboard.read(60)):
                print(*keys, end=" ", flush=True)
            search = Search(RandomPlayout())
            search.set_root(games.load("2048"))
            print("searching")
            search.run()
    except (EOFError, KeyboardInterrupt) as error:
        print(f"\n{type(error).__name__}")
        input()


if __name__ == "__main__":
    main()
