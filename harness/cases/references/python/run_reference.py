"""Runs a reference that is written in Python. clcheck embeds this file and answers its requests over a socket.

A message is a count of fields, and then each field's size and bytes. The first field says what the message is.
"""
import sys

# With -c the path starts with the case's folder, where a file may have the name of a standard module.
sys.path = [folder for folder in sys.path if folder]

import faulthandler  # noqa: E402
import json  # noqa: E402
import operator  # noqa: E402
import os  # noqa: E402
import struct  # noqa: E402
import threading  # noqa: E402
import time  # noqa: E402
import traceback  # noqa: E402
import types  # noqa: E402
from typing import Any, Dict, List, Tuple  # noqa: E402

SIZE = struct.Struct("Q")
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "long": "i8",
          "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}


class Misuse(BaseException):
    """Ends the reference. It is no Exception, so that the reference's own handlers let it pass."""


class Refusal(BaseException):
    """The file is no reference that can run."""


class Connection:
    def __init__(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self._reader = open(descriptor, "rb")
        self._writer = open(descriptor, "wb", closefd=False)
        self._lock = threading.Lock()

    def ask(self, *fields: Any) -> List[bytearray]:
        with self._lock:
            self._writer.write(SIZE.pack(len(fields)))
            for field in fields:
                data = field if isinstance(field, bytearray) else str(field).encode(errors="replace")
                self._writer.write(SIZE.pack(len(data)))
                self._writer.write(data)
            self._writer.flush()
            status, *answer = [self._read(self._read_size()) for _ in range(self._read_size())]
        if status != b"ok":
            raise Misuse(answer[0].decode(errors="replace"))
        return answer

    def _read_size(self) -> int:
        return int(SIZE.unpack(self._read(SIZE.size))[0])

    def _read(self, size: int) -> bytearray:
        data = bytearray(size)
        if self._reader.readinto(data) != size:
            os._exit(1)
        return data


class Args:
    """The arguments and params of the variant that is being run, by the names in its case file."""

    def __init__(self, connection: Connection, numpy: Any) -> None:
        self._connection = connection
        self._numpy = numpy
        self._answers: Dict[Tuple[str, str], Any] = {}
        self._outputs: Dict[str, bytearray] = {}

    def input(self, name: str) -> Any:
        """What the buffer holds before the launch, read-only."""
        return self._fetch("input", name).view()

    def output(self, name: str) -> Any:
        """Where the right answer goes. It starts as zeros, or for an `inout` buffer as the input."""
        return self._fetch("output", name).view()

    inout = output

    def scalar(self, name: str) -> Any:
        """An argument that is passed by value, in the host's type."""
        return self._fetch("scalar", name)[0]

    def param(self, name: str) -> int:
        if ("param", name) not in self._answers:
            self._answers["param", name] = self._connection.ask("param", name)[0]
        return int(self._answers["param", name])

    def checkpoint(self, name: str, launch: int = 0) -> None:
        """Says that a launch, by default the next that writes the buffer, must leave it as its output is now."""
        self.output(name)
        self._connection.ask("store", name, self._outputs[name])
        self._connection.ask("checkpoint", name, operator.index(launch))

    def _store_outputs(self) -> None:
        for name, data in self._outputs.items():
            self._connection.ask("store", name, data)

    def _fetch(self, request: str, name: str) -> Any:
        if (request, name) not in self._answers:
            layout, data = self._connection.ask(request, name)
            if request == "output":
                data = self._outputs.setdefault(name, data)
            memory = memoryview(data) if request == "output" else memoryview(data).toreadonly()
            self._answers[request, name] = self._array(json.loads(layout), memory)
        return self._answers[request, name]

    def _array(self, layout: Dict[str, Any], memory: memoryview) -> Any:
        """Leaves out the padding of rows, and the fourth lane of 3-vectors."""
        rows = (slice(None),) * (len(layout["shape"]) - 1) + (slice(layout["row_length"] or None),)
        if layout["fields"]:
            return self._numpy.ndarray(layout["shape"], self._struct(layout), memory)[rows]
        lanes = layout["lanes"]
        shape = layout["shape"] + ([4 if lanes == 3 else lanes] if lanes > 1 else [])
        array = self._numpy.ndarray(shape, DTYPES[layout["scalar"]], memory)[rows]
        return array[..., :3] if lanes == 3 else array

    def _struct(self, layout: Dict[str, Any]) -> Any:
        formats = []
        for field in layout["fields"]:
            # Only an array of 3-vectors cannot do without the fourth lane.
            lanes = 4 if field["lanes"] == 3 and field["count"] > 1 else field["lanes"]
            formats.append((DTYPES[field["scalar"]], tuple(size for size in (field["count"], lanes) if size != 1)))
        return self._numpy.dtype({"names": [field["name"] for field in layout["fields"]], "formats": formats,
                                  "offsets": [field["offset"] for field in layout["fields"]],
                                  "itemsize": layout["size"]})


def describe(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(type(error), error)).rstrip()


def load_reference(path: str) -> Any:
    module = types.ModuleType("clcheck_reference")
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec")
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal("does not compile.\n" + describe(error))
    try:
        exec(code, vars(module))
    except (ImportError, SyntaxError) as error:
        raise Refusal(f"cannot be loaded by {sys.executable}.\n{describe(error)}")
    if not callable(getattr(module, "reference", None)):
        raise Refusal("must define `def reference(args):`")
    return module.reference


def place_of(error: BaseException, path: str) -> Tuple[str, int]:
    """The innermost line of the user's own code."""
    folder = os.path.join(os.path.dirname(path), "")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if frame.filename == path or (frame.filename.startswith(folder) and "-packages/" not in frame.filename
                                            and os.path.isfile(frame.filename))]
    return (frames[-1].filename, frames[-1].lineno or 0) if frames else (path, 0)


def run_once(args: Args, path: str) -> Tuple[Any, ...]:
    start = time.process_time()
    try:
        if load_reference(path)(args) is not None:
            raise Misuse("it returns a value, which nothing reads; assign it to args.output(NAME)[...]")
        args._store_outputs()
        return "done", time.process_time() - start
    except Refusal as refusal:
        return "refused", refusal
    except BaseException as error:
        reason = str(error) if isinstance(error, Misuse) else "it raised " + describe(error)
        return ("failed", reason, *place_of(error, path))


def main(connection: Connection, path: str) -> None:
    try:
        import numpy
    except ImportError as error:
        connection.ask("unfit", describe(error).splitlines()[-1])
        return
    faulthandler.enable()
    sys.path.append(os.path.dirname(path))
    sys.argv = [path]
    # The answer to each report is the word to run again.
    connection.ask("started")
    while True:
        connection.ask(*run_once(Args(connection, numpy), path))


main(Connection(int(sys.argv[1])), sys.argv[2])
