"""Between text and tokens, by a model's own tokenizer and chat template."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NoReturn

import jinja2.sandbox
from checkpoint import Checkpoint
from config import ModelError
from tokenizers import Tokenizer


def refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


class Text:
    def __init__(self, checkpoint: Checkpoint) -> None:
        file = checkpoint.folder / "tokenizer.json"
        try:
            self._tokenizer = Tokenizer.from_file(str(file)).compile()
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(f"cannot read {file}: {error}") from error

        settings = checkpoint.settings("tokenizer_config.json")
        self._special_tokens = {
            name: value["content"] if isinstance(value, dict) else value
            for name, value in settings.items()
            if name.endswith("_token") and isinstance(value, dict | str)
        }
        file = checkpoint.folder / "chat_template.jinja"
        template = file.read_text("utf-8") if file.is_file() else settings.get("chat_template")
        if isinstance(template, list):
            template = {named["name"]: named["template"] for named in template}.get("default")
        self.template: str | None = template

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

    def encode_chat(self, messages: Sequence[Mapping[str, str]]) -> list[int]:
        """The conversation so far, and the opening of the model's reply."""
        # A template comes with the model, so it is not trusted with Python's objects.
        sandbox = jinja2.sandbox.ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        names: dict[str, Any] = {"raise_exception": refuse, "strftime_now": datetime.now().strftime}
        try:
            text = sandbox.from_string(self.template or "").render(
                messages=messages, add_generation_prompt=True, **names, **self._special_tokens
            )
        except jinja2.TemplateError as error:
            raise ModelError(f"the model's chat template failed: {error}") from error
        return self.encode(text, add_special_tokens=False)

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
