"""A finger on a phone's screen, through Chromium's own protocol."""

import pytest

from tests.search.web.browser import FIREFOX

UPRIGHT, SIDEWAYS = {"width": 375, "height": 553}, {"width": 667, "height": 331}


class Finger:
    def __init__(self, page, size=UPRIGHT):
        if FIREFOX:
            pytest.skip("the driver for Firefox has no touch")
        page.set_viewport_size(size)
        self._send = page.context.new_cdp_session(page).send
        self._send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def slide(self, *places):
        """Come down on the first of these places, and lift at the last."""
        for number, (x, y) in enumerate(places):
            kind = "touchMove" if number else "touchStart"
            self._send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        self._send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def tap(self, locator, right=0, down=0):
        """So many pixels beside its middle."""
        locator.scroll_into_view_if_needed()
        box = locator.bounding_box()
        self.slide((box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down))
