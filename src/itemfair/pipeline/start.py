"""python -m itemfair.pipeline.start SCRIPT ARGS: run a rule's script.

If the job's own Snakemake has a preloader ready, a fork of that does the work. A job on a cluster,
or one that starts sooner, does it here.
"""

import gc
import json
import os
import runpy
import socket
import sys


def address(snakemake: int | str) -> str:
    """Return the socket of a Snakemake process's preloader. A full path could be too long."""
    return f".snakemake/preloader-{snakemake}.socket"


def run_script(arguments: list[str]) -> int:
    sys.argv = arguments
    gc.disable()  # a third of the imports' time; `current_job` turns it on again
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as stop:
        return int(bool(stop.code))
    return 0


def main(arguments: list[str]) -> int | str:
    with socket.socket(socket.AF_UNIX) as preloader:
        if preloader.connect_ex(address(os.environ.get("ITEMFAIR_PARENT", ""))):
            return run_script(arguments)
        preloader.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
        if status := preloader.recv(1):
            return status[0]
    return "error: A job was killed. If memory ran out, allow more, or use fewer --cores."


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
