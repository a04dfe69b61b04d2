"""A program in a pseudo-terminal, as pseudo_console.py has it for Windows."""

import pexpect


class PseudoTerminal:
    def __init__(self, command, size, cwd, env):
        self._child = pexpect.spawn(
            command[0], command[1:], dimensions=size[::-1], cwd=cwd, env=env
        )
        self._child.delaybeforesend = None

    def send(self, keys):
        self._child.send(keys)

    def read(self, seconds):
        try:
            return self._child.read_nonblocking(1 << 16, timeout=seconds)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return b""

    def resize(self, size):
        self._child.setwinsize(*size[::-1])

    def status(self):
        """None while the program runs. A signal's number is negative."""
        if self._child.isalive():
            return None
        return -self._child.signalstatus if self._child.signalstatus else self._child.exitstatus

    def close(self):
        self._child.close(force=True)
