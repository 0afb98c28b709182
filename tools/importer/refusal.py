"""The one error that the importer reports as bad input."""


class Refusal(Exception):
    """The model or an option cannot be carried over. The message names the cause."""
