"""The work that benchmarks.release_speed times. It runs on another checkout's modules too.

Each line of input names a function and its arguments, and is answered with its result.
"""

import json
import sys
import warnings

import doors
import library
import thinking

warnings.simplefilter("ignore")
WORK = vars(doors) | vars(library) | vars(thinking)
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(WORK[name](*arguments)), flush=True)
