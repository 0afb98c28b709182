"""The package's exception type."""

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


class Error(Exception):
    """A call was invalid or failed. The device stays usable unless `code` is "device_lost"."""

    __module__ = "halyard"  # For tracebacks.

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        """The kind of failure. Codes are stable, and match the C++ `ErrorCode`."""
        self.message = message
        """A description for people, which names the object, the offending value and the limit."""

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"
