"""The commands, which join the other packages together. Only these import `colonist_bridge`."""
