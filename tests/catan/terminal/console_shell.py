"""Runs a command on this Windows console, and types into it what comes from a named pipe.

Each character is an event of its own, as Windows gives an arrow key to a program that asks for
escape sequences. Wine's console takes that request, and then does not follow it.
"""

import ctypes
import msvcrt
import os
import signal
import struct
import subprocess
import sys
import threading
from multiprocessing.connection import Client

KEY_DOWN = struct.Struct("<HxxiHHHHI")  # INPUT_RECORD, with the character last but one


def type_into(console, connection):
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(console))
    write, written = ctypes.windll.kernel32.WriteConsoleInputW, ctypes.c_ulong()
    for keys in iter(connection.recv, None):
        events = b"".join(KEY_DOWN.pack(1, True, 1, 0, 0, ord(key), 0) for key in keys)
        write(handle, events, len(keys), ctypes.byref(written))


def main(address, *command):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keys, screen = os.open("CONIN$", os.O_RDWR), os.open("CONOUT$", os.O_RDWR)
    threading.Thread(target=type_into, args=(keys, Client(address)), daemon=True).start()
    return subprocess.call(command, stdin=keys, stdout=screen, stderr=screen)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
