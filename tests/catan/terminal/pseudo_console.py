"""A program in Windows' pseudo-console. pexpect has none, and pywinpty's does not run in Wine."""

import _winapi
import contextlib
import ctypes
import msvcrt
import os
import queue
import subprocess
import sys
import threading
from ctypes import byref, wintypes
from multiprocessing.connection import Listener
from pathlib import Path

import psutil
import pytest

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_PSEUDO_CONSOLE, _NOT_IMPLEMENTED = 0x20016, -0x7FFFBFFF
_EXTENDED_STARTUP, _UNICODE_ENVIRONMENT = 0x80000, 0x400
_SHELL = str(Path(__file__).with_name("console_shell.py"))


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("texts", ctypes.c_void_p * 3),
        ("window", wintypes.DWORD * 8),
        ("rest", ctypes.c_void_p * 5),
        ("attributes", ctypes.c_void_p),
    )


def _check(succeeded):
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())


class PseudoConsole:
    def __init__(self, command, size, cwd, env):
        (its_input, self._input), (screen, its_output) = os.pipe(), os.pipe()
        ends = [wintypes.HANDLE(msvcrt.get_osfhandle(end)) for end in (its_input, its_output)]
        self._console = wintypes.HANDLE()
        failure = kernel.CreatePseudoConsole(wintypes._COORD(*size), *ends, 0, byref(self._console))
        _check(not failure)
        os.close(its_input)
        os.close(its_output)
        self._output = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(screen,), daemon=True).start()
        with Listener() as listener:
            shell = [sys.executable, "-P", _SHELL, listener.address]
            self._process = self._start([*shell, *command], cwd, env)
            self._keys = listener.accept()

    def _start(self, command, cwd, env):
        attributes, size = ctypes.create_string_buffer(1024), ctypes.c_size_t(1024)
        _check(kernel.InitializeProcThreadAttributeList(attributes, 1, 0, byref(size)))
        kind, size = ctypes.c_size_t(_PSEUDO_CONSOLE), ctypes.c_size_t(ctypes.sizeof(self._console))
        _check(
            kernel.UpdateProcThreadAttribute(attributes, 0, kind, self._console, size, None, None)
        )
        startup = _Startup(ctypes.sizeof(_Startup))
        startup.attributes = ctypes.addressof(attributes)
        line = ctypes.create_unicode_buffer(subprocess.list2cmdline(command))
        block = ctypes.create_unicode_buffer("".join(f"{k}={v}\0" for k, v in env.items()))
        flags, made = _EXTENDED_STARTUP | _UNICODE_ENVIRONMENT, (ctypes.c_void_p * 3)()
        how = (None, None, False, flags, block, str(cwd), byref(startup))
        _check(kernel.CreateProcessW(None, line, *how, made))
        self._shell = psutil.Process(made[2] & 0xFFFFFFFF)
        return made[0]

    def _listen(self, screen):
        while data := os.read(screen, 1 << 16):
            self._output.put(data)
        os.close(screen)

    def send(self, keys):
        if keys:
            self._keys.send(keys)

    def read(self, seconds):
        try:
            return self._output.get(timeout=seconds)
        except queue.Empty:
            return b""

    def resize(self, size):
        if kernel.ResizePseudoConsole(self._console, wintypes._COORD(*size)) == _NOT_IMPLEMENTED:
            pytest.skip("Wine cannot resize a console")

    def status(self):
        if _winapi.WaitForSingleObject(self._process, 0) == _winapi.WAIT_TIMEOUT:
            return None
        return _winapi.GetExitCodeProcess(self._process)

    def close(self):
        if self.status() is None:
            for process in (*self._shell.children(recursive=True), self._shell):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        self._keys.close()
        os.close(self._input)
        kernel.ClosePseudoConsole(self._console)
