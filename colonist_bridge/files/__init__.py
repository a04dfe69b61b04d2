"""The site's files: replays, socket captures and HAR exports.

It may import `colonist_bridge.sync`, `colonist_bridge.site` and `catan`.
"""
