"""Imported with the checkpoints, but needed only to write one."""
