"""Start a rule's script: python -m itemfair.pipeline SCRIPT [FLAGS].

Imports make no garbage, yet looking for it takes a quarter of their time. `job.run` resumes that.
"""

import gc
import runpy
import sys

if __name__ == "__main__":
    gc.disable()
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
