"""Starting the browser, and reaching the site's tab through the DevTools protocol.

It may import `colonist_bridge.files` and the layers below that.
"""
