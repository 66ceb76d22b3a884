"""The pipe between the judge and a student's process. Each message is a line of JSON.

Either side can ask. While it waits for the answer it serves the other side's requests, which is
how a student's function calls a function that a test passed to it.
"""

import json
import os
from dataclasses import astuple
from threading import RLock
from typing import Any, NoReturn

from course_tools.student_process import errors, values

MAX_MESSAGE_BYTES = 32_000_000
ASK, VALUE, ERROR, NO_MEMORY = "ask", "value", "error", "no memory"
_NO_MEMORY_LINE = json.dumps([NO_MEMORY]).encode() + b"\n"  # made while there is still memory


class Channel:
    """One end of the pipe. A subclass says what it serves, and how it refers to objects."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reader, self._writer = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
        self._lock, self._pid = RLock(), os.getpid()

    def handle(self, request: str, *arguments: Any) -> Any:
        """Carry out a request of the other side, and return its value."""
        raise NotImplementedError

    def refer(self, value: Any) -> list:
        """Return a reference to an object that cannot be copied."""
        raise NotImplementedError

    def resolve(self, kind: str, *details: Any) -> Any:
        """Return the object that the other side's reference stands for."""
        raise NotImplementedError

    def broken(self, no_memory: bool = False) -> NoReturn:
        """End this process, because the other side has gone or has sent nonsense."""
        os._exit(1)

    def _line(self, kind: str, value: Any) -> bytes:
        line = json.dumps([kind, values.encode(value, self.refer)]).encode() + b"\n"
        if len(line) > MAX_MESSAGE_BYTES:
            raise ValueError(f"a value of over {MAX_MESSAGE_BYTES // 10**6} MB cannot be tested")
        return line

    def _write(self, line: bytes) -> None:
        if os.getpid() != self._pid:  # the student's code forked, and this is the copy
            os._exit(0)
        try:
            self._writer.write(line)
            self._writer.flush()
        except OSError:
            self.broken()

    def _read(self) -> tuple[str, Any]:
        line = self._reader.readline(MAX_MESSAGE_BYTES)
        try:
            kind, data = json.loads(line)
            value = values.decode(data, self.resolve)
            return kind, errors.Error.from_data(*value) if kind == ERROR else value
        except Exception:
            self.broken(no_memory=line == _NO_MEMORY_LINE)

    def send_error(self, error: BaseException) -> None:
        self._write(self._line(ERROR, astuple(errors.describe(error))))

    def _answer(self, request: Any) -> None:
        try:
            line = self._line(VALUE, self.handle(*request))
        except MemoryError:  # what it hoarded would starve the later steps, so start afresh
            self._write(_NO_MEMORY_LINE)
            os._exit(1)
        except BaseException as error:
            self.send_error(error)
        else:
            self._write(line)

    def wait(self) -> Any:
        """Serve requests until an answer comes. Return its value, or raise its exception."""
        while (message := self._read())[0] == ASK:
            self._answer(message[1])
        kind, value = message
        if kind == ERROR:
            raise errors.copy_of(value)
        return value

    def ask(self, request: str, *arguments: Any) -> Any:
        with self._lock:  # a student's threads may all call the function that a test gave them
            self._write(self._line(ASK, (request, *arguments)))
            return self.wait()
