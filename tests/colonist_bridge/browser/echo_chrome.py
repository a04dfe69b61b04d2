"""Speaks Chrome's debugging pipe, where there is no Chrome. Its one tab echoes each call."""

import json
import os
import sys


def pipes():
    for word in sys.argv:
        if word.startswith("--remote-debugging-io-pipes="):
            import msvcrt

            return [msvcrt.open_osfhandle(int(end), 0) for end in word.split("=")[1].split(",")]
    return 3, 4


RESULTS = {
    "Target.getTargets": {"targetInfos": [{"targetId": "1", "type": "page", "url": "about:blank"}]},
    "Target.createTarget": {"targetId": "1"},
    "Target.attachToTarget": {"sessionId": "1"},
}

if __name__ == "__main__":
    (source, output), rest = pipes(), b""
    while chunk := os.read(source, 1 << 20):
        *calls, rest = (rest + chunk).split(b"\0")
        for call in map(json.loads, calls):
            if (method := call.pop("method")) == "Browser.close":
                sys.exit()
            call["result"] = RESULTS.get(method, call.pop("params", {}))
            os.write(output, json.dumps(call, indent=1).encode() + b"\0")
