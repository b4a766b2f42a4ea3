"""Runs a reference that is written in Python. clcheck embeds this file and answers its requests over a socket.

A message is a count of fields, and then each field's size and bytes. The first field says what the message is.
"""
import sys

# With -c the path starts with the case's folder, where a file may have the name of a standard module.
sys.path = [folder for folder in sys.path if folder]

import ast  # noqa: E402
import faulthandler  # noqa: E402
import functools  # noqa: E402
import json  # noqa: E402
import operator  # noqa: E402
import os  # noqa: E402
import struct  # noqa: E402
import threading  # noqa: E402
import time  # noqa: E402
import traceback  # noqa: E402
import types  # noqa: E402
from typing import Any, Dict, Iterator, List, Optional, Tuple  # noqa: E402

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


class Unheld:
    """Watches what is assigned to one output for values that NumPy changes by more than rounding, in silence."""

    BEYOND, INEXACT, TINY = 1, 2, 3

    def __init__(self, numpy: Any, data: bytearray) -> None:
        self.numpy = numpy
        self.memory = numpy.frombuffer(data, "u1")
        self._marks = bytearray()  # Laid out as the data, since a later assignment can put a value right.
        self._examples: Dict[int, Tuple[Any, str]] = {}

    def note(self, view: Any, key: Any, value: Any) -> None:
        sorts = 0 if view.dtype.names or self._plainly_fits(view.dtype, value) else self._sort(view.dtype, value)
        if self._marks and not view.dtype.names:
            offset = view.ctypes.data - self.memory.ctypes.data
            self.numpy.ndarray(view.shape, "u1", self._marks, offset, view.strides)[key] = sorts

    def tallies(self) -> Iterator[Tuple[Any, ...]]:
        for sort, (example, scalar) in self._examples.items():
            yield sort, self._marks.count(sort), example, scalar

    def _plainly_fits(self, dtype: Any, value: Any) -> bool:
        """Spares a loop over single elements the cost of arrays."""
        if isinstance(value, (float, self.numpy.floating)) and dtype.kind == "f":
            return bool(1e-7 < abs(value) < 65504 or value == 0)
        if isinstance(value, (int, self.numpy.integer)):
            bits = 8 * dtype.itemsize - (dtype.kind == "i") if dtype.kind != "f" else 11
            return bool((0 if dtype.kind == "u" else -1 << bits) <= int(value) < 1 << bits)
        return isinstance(value, self.numpy.ndarray) and value.dtype == dtype

    def _sort(self, dtype: Any, value: Any) -> Any:
        numpy = self.numpy
        given = numpy.asarray(value)
        if given.dtype.kind not in "iuf":
            return 0
        with numpy.errstate(all="ignore"):
            held = given.astype(dtype)
            changed = (held != given) | (held.astype(given.dtype) != given)
        if dtype.kind == "f":
            overflows = numpy.isinf(held) & numpy.isfinite(given)
            rounded = changed * self.INEXACT if given.dtype.kind != "f" else (changed & (held == 0)) * self.TINY
            sorts = numpy.where(overflows, self.BEYOND, rounded)
        else:
            sorts = numpy.asarray(changed * self.BEYOND)
        for sort in numpy.unique(sorts[sorts != 0]).tolist():
            self._marks = self._marks or bytearray(self.memory.size)
            scalar = next(name for name, code in DTYPES.items() if dtype == code)
            self._examples.setdefault(sort, (given[sorts == sort].flat[0].item(), scalar))
        return sorts


@functools.lru_cache(maxsize=None)
def watched_arrays(numpy: Any) -> Any:
    class Output(numpy.ndarray):  # type: ignore[misc]
        unheld: Optional[Unheld] = None

        def __array_finalize__(self, source: Any) -> None:
            unheld = getattr(source, "unheld", None)
            self.unheld = unheld if unheld and numpy.may_share_memory(self, unheld.memory) else None

        def __array_wrap__(self, result: Any, *_: Any) -> Any:
            """What is computed from an output is a plain array or number."""
            if result is self:
                return result
            return result[()] if result.ndim == 0 else result.view(numpy.ndarray)

        def __setitem__(self, key: Any, value: Any) -> None:
            if self.unheld and isinstance(key, str):
                self[key][...] = value
                return
            super().__setitem__(key, value)
            if self.unheld:
                self.unheld.note(self, key, value)

    return Output


class WithDoubles(ast.NodeTransformer):
    """Makes a reference compute in double where it names a narrower type."""

    NARROW = {"float32", "float16", "single", "half"}
    CODES = NARROW | {"f", "e", "f4", "f2", "<f4", "<f2"}
    # Any other module may have floats of its own.
    PLAIN_MODULES = {"__future__", "cmath", "collections", "functools", "itertools", "math", "numpy", "operator", "os",
                     "scipy", "sys", "typing"}

    def _require_plain(self, module: str) -> None:
        if module.split(".")[0] not in self.PLAIN_MODULES:
            raise Misuse(f"it imports {module}")

    def visit_Import(self, node: ast.Import) -> ast.AST:
        for alias in node.names:
            self._require_plain(alias.name)
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        self._require_plain(node.module or ".")
        for alias in node.names:
            if alias.name in self.NARROW:
                alias.name, alias.asname = "float64", alias.asname or alias.name
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.attr = "float64" if node.attr in self.NARROW else node.attr
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        names_type = isinstance(node.func, ast.Attribute) and node.func.attr in ("astype", "dtype")
        typed = node.args[:1] if names_type else node.args[1:]
        for argument in typed + [keyword.value for keyword in node.keywords if keyword.arg == "dtype"]:
            if isinstance(argument, ast.Constant) and argument.value in self.CODES:
                argument.value = "float64"
        return self.generic_visit(node)


class Args:
    """The arguments and params of the variant that is being run, by the names in its case file."""

    def __init__(self, connection: Connection, numpy: Any) -> None:
        self._connection = connection
        self._numpy = numpy
        self._answers: Dict[Tuple[str, str], Any] = {}
        self._outputs: Dict[str, bytearray] = {}
        self._unheld: Dict[str, Unheld] = {}

    def input(self, name: str) -> Any:
        """What the buffer holds before the launch, read-only."""
        return self._fetch("input", name).view()

    def output(self, name: str) -> Any:
        """Where the right answer goes. It starts as zeros, or for an `inout` buffer as the input."""
        array = self._fetch("output", name).view(watched_arrays(self._numpy))
        if name not in self._unheld:
            self._unheld[name] = Unheld(self._numpy, self._outputs[name])
        array.unheld = self._unheld[name]
        return array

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
            for tally in self._unheld[name].tallies():
                self._connection.ask("unheld", name, *tally)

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


def load_reference(path: str, in_double: bool) -> Any:
    module = types.ModuleType("clcheck_reference")
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        with open(path, "rb") as file:
            source = file.read()
        code = compile(WithDoubles().visit(ast.parse(source)) if in_double else source, path, "exec")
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


def run_once(args: Args, path: str, in_double: bool) -> Tuple[Any, ...]:
    start = time.process_time()
    try:
        if load_reference(path, in_double)(args) is not None:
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
    # The answer to each report is the word to run again, and how.
    (manner,) = connection.ask("started")
    while True:
        (manner,) = connection.ask(*run_once(Args(connection, numpy), path, manner == b"in double"))


main(Connection(int(sys.argv[1])), sys.argv[2])
