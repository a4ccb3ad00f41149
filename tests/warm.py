"""A Python that has its slow imports behind it.

The tests start hundreds of commands and jobs, and a new Python spends most of each on importing
scikit-learn, Numba and the like. So a server imports those once, and forks for each call of a
stand-in for `python`. The fork takes the caller's arguments, folder, environment and streams, and
imports itemfair anew. The stand-in is its `sys.executable`, so a workflow's jobs are forks too.

A fork has the server's limits, and whatever settings were read on import. A signal to the stand-in
does not reach it. A test of any of these needs a new Python: `helpers.command`, or `via=NEW`.
"""

import atexit
import gc
import marshal
import os
import runpy
import shlex
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from select import select

IMPORTS = """
    cvxpy fontTools.subset jinja2 jsonschema markdown_it matplotlib.backends.backend_agg
    matplotlib.backends.backend_pdf matplotlib.backends.backend_svg matplotlib.figure
    matplotlib.style narwhals pandas pyarrow.dataset pyarrow.parquet requests sklearn.linear_model
    snakemake.cli snakemake.executors.local snakemake.report snakemake.workflow tqdm
"""
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as Snakemake has a job
STAND_IN = """
import marshal, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect(sys.argv[1])
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))
    sys.exit(server.recv(1)[0])
"""


class New:
    """No server: each command and job starts as a user's would."""

    def python(self):
        return sys.executable


class Server:
    """Starts when it is first needed."""

    process = None

    def python(self):
        """Return a program that takes `[-P] SCRIPT ...` or `[-P] -m MODULE ...`."""
        if sys.platform != "linux":  # macOS's own libraries do not survive a fork
            return sys.executable
        if not self.process:
            self.start()
        return self.stand_in

    def start(self):
        self.folder = tempfile.TemporaryDirectory()  # private, and short enough for a socket
        self.stand_in, address = f"{self.folder.name}/python", f"{self.folder.name}/socket"
        call = shlex.join([sys.executable, "-I", "-S", "-c", STAND_IN, address])
        Path(self.stand_in).write_text(f'#!/bin/sh\nexec {call} "$@"\n')
        Path(self.stand_in).chmod(0o700)
        with socket.create_server(address, family=socket.AF_UNIX) as listener:
            self.process = subprocess.Popen(
                [sys.executable, "-P", __file__, self.stand_in, str(listener.fileno())],
                env=os.environ | {"PYTHONPATH": ""} | ONE_THREAD,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,  # else a fork would think that it can seek there
                pass_fds=[listener.fileno()],
            )

    def stop(self):
        if self.process:
            self.process.communicate()
            self.folder.cleanup()


NEW, WARM = New(), Server()
TWIN = Server()  # its hash seed and random state differ from WARM's, as two new Pythons' would


def warm_up():
    import numba

    for module in IMPORTS.split():
        import_module(module)
    numba.njit(lambda: 0)()  # Numba loads most of itself at the first call
    gc.freeze()
    gc.set_threshold(50_000)


def serve(listener):
    """Fork for each caller until standard input closes. Only a fork returns, with its caller."""
    callers = {}
    while True:
        ready = select([listener, sys.stdin], [], [], 0.02 if callers else None)[0]
        if sys.stdin in ready:
            os._exit(0)
        if listener in ready:
            caller = listener.accept()[0]
            if not (pid := os.fork()):
                for other in listener, *callers.values():
                    other.close()
                return caller
            callers[pid] = caller
        while callers and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            status = os.waitstatus_to_exitcode(ended[1])
            with callers.pop(ended[0]) as caller, suppress(BrokenPipeError):
                caller.send(bytes([status if status >= 0 else 128 - status]))


def take_over(caller):
    """Take the caller's streams, folder and environment, and return its arguments."""
    with caller, caller.makefile("rb") as request:
        for number, stream in enumerate(socket.recv_fds(caller, 1, 3)[1]):
            os.dup2(stream, number)
            os.close(stream)
        arguments, folder, environment = marshal.load(request)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    return arguments


def run(arguments):
    """Do as `python ARGUMENTS` would."""
    safe_path = arguments[0] == "-P"
    is_module = arguments[safe_path] == "-m"
    sys.argv = arguments[safe_path + is_module :]
    own = [] if safe_path else ["." if is_module else Path(sys.argv[0]).parent]
    named = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    sys.path[:0] = [str(Path(folder).absolute()) for folder in (*own, *named)]
    if is_module:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(sys.argv[0], run_name="__main__")


def main(stand_in, listener):
    status = 1

    @atexit.register  # first, so that it runs last
    def leave():
        """To take all the modules apart would be slower than many a job."""
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    warm_up()
    arguments = take_over(serve(socket.socket(fileno=int(listener))))
    sys.executable = stand_in
    try:
        run(arguments)
        status = 0
    except SystemExit as end:
        status = end.code or 0 if isinstance(end.code, int | None) else 1
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
