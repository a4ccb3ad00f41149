"""A process that imports the libraries once, and forks itself for each of a run's local jobs.

Most jobs would otherwise spend longer on imports than on their work. It lives as long as the
Snakemake process that started it, and takes its jobs with it.
"""

import gc
import json
import os
import signal
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from itemfair.pipeline.start import address, run_script

# BLAS gives other bytes with other thread counts.
ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
_LIBRARIES = (
    "pandas",
    "scipy.sparse",
    "numba",
    "sklearn.linear_model",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
)


def launch() -> None:
    """Start this process's preloader. On macOS, a fork after these imports is not safe."""
    if sys.platform == "linux":
        command = sys.executable, "-P", "-m", __name__, str(os.getpid())
        subprocess.Popen(command, env=os.environ | ONE_THREAD, stdin=subprocess.DEVNULL)


class _Job(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        if not (request := self.rfile.readline()):  # the job was stopped as it began
            return
        arguments, environment = json.loads(request)
        os.environ.update(environment)
        tempfile.tempdir = None  # Snakemake gives each job its TMPDIR
        threading.Thread(target=self._end_with_caller, daemon=True).start()
        try:
            status = run_script(arguments)
        except Exception:
            traceback.print_exc()
            status = 1
        with suppress(BrokenPipeError):  # nobody is waiting any more
            self.wfile.write(bytes([status]))

    def _end_with_caller(self) -> None:
        with suppress(OSError):
            self.connection.recv(1)
        os._exit(1)


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = request_queue_size = 4096  # Snakemake sets the real limit

    def server_activate(self) -> None:
        Path(self.socket.getsockname()).chmod(0o600)  # whoever can connect can run code
        super().server_activate()


def _serve(snakemake: int) -> None:
    gc.disable()
    for name in _LIBRARIES:
        if os.getppid() != snakemake:
            return
        import_module(name)
    import_module("numba").njit(lambda: 0)()  # Numba loads most of itself on first use
    gc.freeze()
    # Some file systems hold no sockets. The jobs then do their own imports.
    with suppress(OSError), _Server(address(snakemake), _Job) as server:
        server.timeout = 0.05
        while os.getppid() == snakemake:
            server.handle_request()
            server.collect_children()
        for job in server.active_children or ():
            os.kill(job, signal.SIGKILL)
        Path(address(snakemake)).unlink()


if __name__ == "__main__":
    for stale in Path().glob(address("*")):
        stale.unlink(missing_ok=True)
    with suppress(KeyboardInterrupt):
        _serve(int(sys.argv[1]))
