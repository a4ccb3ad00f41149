"""python -m itemfair.pipeline.start SCRIPT ARGS: run a rule's script, with a quicker start.

Most of a short job is imports, and a third of that is the garbage collector looking through them.
It stays off until `current_job` begins the work.
"""

import gc
import runpy
import sys

gc.disable()
runpy.run_path(sys.argv.pop(1), run_name="__main__")
