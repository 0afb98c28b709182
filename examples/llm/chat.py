"""A model's chat template, with all that Transformers gives one."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NoReturn

import jinja2.ext
import jinja2.sandbox
from checkpoint import NAMED_TEMPLATES, Checkpoint
from config import ModelError

type Objects = Sequence[Mapping[str, Any]]

# What that class of tokenizer has where no file names them.
LLAMA_TOKENS = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}


class Generation(jinja2.ext.Extension):  # type: ignore[misc]
    """`{% generation %}` marks the model's own words for training, and changes no text."""

    tags = frozenset({"generation"})

    def parse(self, parser: Any) -> Any:
        next(parser.stream)
        return jinja2.nodes.Scope(
            parser.parse_statements(("name:endgeneration",), drop_needle=True)
        )


def refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def to_json(
    value: object, ensure_ascii: bool = False, indent: int | None = None, **more: Any
) -> str:
    """Jinja's own filter sorts the keys and escapes for HTML, which no model was trained on."""
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, **more)


def read_templates(checkpoint: Checkpoint) -> dict[str, str]:
    """By name. Files of their own take the place of all that the settings have."""
    files = {"default": checkpoint.folder / "chat_template.jinja"}
    files |= {file.stem: file for file in checkpoint.folder.glob(NAMED_TEMPLATES)}
    listed = checkpoint.settings("tokenizer_config.json").get("chat_template") or {}
    try:
        if found := {name: f.read_text("utf-8") for name, f in files.items() if f.is_file()}:
            return found
        if isinstance(listed, list):
            return {each["name"]: each["template"] for each in listed}
        return {"default": listed} if isinstance(listed, str) else dict(listed)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the model's chat template cannot be read: {error!r}") from error


def read_special_tokens(checkpoint: Checkpoint) -> dict[str, str]:
    settings = checkpoint.settings("tokenizer_config.json")
    older = checkpoint.settings("special_tokens_map.json")
    is_llama = settings.get("tokenizer_class") in ("LlamaTokenizer", "LlamaTokenizerFast")
    tokens: dict[str, Any] = dict(LLAMA_TOKENS) if is_llama else {}
    # The later file wins, which is the older kind unless the settings list the added tokens.
    for file in (older, settings) if "added_tokens_decoder" in settings else (settings, older):
        tokens |= {name: value for name, value in file.items() if name.endswith("_token")}
        if isinstance(extra := file.get("extra_special_tokens"), dict):
            tokens |= extra
    texts = {name: t.get("content") if isinstance(t, dict) else t for name, t in tokens.items()}
    return {name: text for name, text in texts.items() if isinstance(text, str)}


class Chat:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.templates = read_templates(checkpoint)
        self._special_tokens = read_special_tokens(checkpoint)
        # A template comes with the model, so it is not trusted with Python's objects.
        self._sandbox = jinja2.sandbox.ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[Generation, jinja2.ext.loopcontrols]
        )
        self._sandbox.filters["tojson"] = to_json
        self._sandbox.globals["raise_exception"] = refuse
        self._sandbox.globals["strftime_now"] = lambda format: datetime.now().strftime(format)

    def render(self, messages: Objects, tools: Objects | None, documents: Objects | None) -> str:
        """The conversation so far, and the opening of the model's reply."""
        name = "tool_use" if tools is not None and "tool_use" in self.templates else "default"
        if name not in self.templates:
            listed = ", ".join(self.templates) or "none"
            raise ModelError(f"the model has no default chat template (it has {listed}); try --raw")
        # Templates ask whether `tools is not none`, which is true of a name that is undefined.
        names = {"messages": messages, "tools": tools, "documents": documents}
        try:
            template = self._sandbox.from_string(self.templates[name])
            return str(template.render(self._special_tokens | names, add_generation_prompt=True))
        except Exception as error:  # A template is a program, and can raise whatever Python does.
            raise ModelError(f"the model's chat template failed: {error}") from error
