"""Between text and tokens, by a model's own tokenizer and chat template."""

from collections.abc import Iterable, Iterator, Sequence

from chat import Chat, Objects
from checkpoint import Checkpoint
from config import ModelError
from tokenizers import Tokenizer


class Text:
    def __init__(self, checkpoint: Checkpoint) -> None:
        file = checkpoint.folder / "tokenizer.json"
        try:
            self._tokenizer = Tokenizer.from_file(str(file)).compile()
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(f"cannot read {file}: {error}") from error

        self.chat = Chat(checkpoint)
        stops = checkpoint.generation.get("eos_token_id")
        self.stop_tokens = set(stops if isinstance(stops, list) else [stops])

    def encode(self, text: str, *, add_special_tokens: bool = True) -> list[int]:
        try:
            text.encode()
        except UnicodeError as error:
            raise ModelError("the prompt is not valid UTF-8") from error
        encoding = self._tokenizer.encode(
            text, add_special_tokens=add_special_tokens, padding=None, truncation=None
        )
        return list(encoding.ids)

    def encode_chat(
        self, messages: Objects, tools: Objects | None = None, documents: Objects | None = None
    ) -> list[int]:
        """The conversation so far, and the opening of the model's reply."""
        return self.encode(self.chat.render(messages, tools, documents), add_special_tokens=False)

    def stream(self, prompt: Sequence[int], tokens: Iterable[int]) -> Iterator[str]:
        """The text that `tokens` add to a prompt. A character waits for the last of its bytes."""
        stream = self._tokenizer.decode_stream(list(prompt), skip_special_tokens=True)
        for token in tokens:
            try:
                piece = stream.step(token)
            except ValueError:  # Bytes that are no character have spoiled those before them.
                stream = self._tokenizer.decode_stream(skip_special_tokens=True)
                piece = "\N{REPLACEMENT CHARACTER}" + (stream.step(token) or "")
            if piece:
                yield piece
