"""The package's exception type, and what shader compilers report."""

from dataclasses import dataclass
from typing import Literal

ErrorCode = Literal[
    "invalid_argument",
    "out_of_range",
    "misaligned",
    "limit_exceeded",
    "binding_mismatch",
    "overlap",
    "not_found",
    "unsupported",
    "invalid_shader",
    "invalid_bundle",
    "io",
    "in_use",
    "timeout",
    "out_of_memory",
    "device_lost",
    "unavailable",
    "driver_failure",
]


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning about a shader's source. A number that is not known is 0."""

    level: Literal["error", "warning"]
    file: str
    line: int
    """Counted from 1, as `column` is."""
    column: int
    length: int
    """The length of the text that it is about."""
    message: str


class Error(Exception):
    """A call was invalid or failed. The device stays usable unless `code` is "device_lost"."""

    __module__ = "halyard"  # For tracebacks.

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        """The kind of failure. Codes are stable, and match the C++ `ErrorCode`."""
        self.message = message
        """A description for people, which names the object, the offending value and the limit."""
        self.diagnostics: tuple[Diagnostic, ...] = ()
        """If a shader did not compile: the errors and warnings, with their positions."""

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"
