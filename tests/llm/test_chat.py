"""Chat templates get what Transformers gives them."""

import json
from datetime import datetime
from fnmatch import fnmatch

import pytest
from chat import Chat
from checkpoint import SETTINGS_FILES, Checkpoint
from config import ModelError
from tiny_model import SETTINGS

MESSAGES = [{"role": "user", "content": "<é>"}, {"role": "assistant", "content": "b"}]


@pytest.fixture
def render(tmp_path):
    def render(template, settings=None, files=None, tools=None):
        config = {"chat_template": template} | (settings or {})
        for name, content in (
            {"config.json": SETTINGS, "tokenizer_config.json": config} | (files or {})
        ).items():
            assert any(fnmatch(name, pattern) for pattern in SETTINGS_FILES), "it is not downloaded"
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content)
            )
        return Chat(Checkpoint(str(tmp_path))).render(MESSAGES, tools, None)

    return render


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (
            "{{ tools is none }} {{ documents is none }} {{ add_generation_prompt }}",
            "True True True",
        ),
        ("a\n  {% generation %}\n{{ messages[1].content }}{% endgeneration %}\nc", "a\nbc"),
        ("{% set a = 1 %}{% generation %}{% set a = 2 %}{% endgeneration %}{{ a }}", "1"),
        ("{{ '<' + messages[0] | tojson }}", '<{"role": "user", "content": "<é>"}'),
        ("{{ ['é'] | tojson(indent=1, ensure_ascii=True) }}", '[\n "\\u00e9"\n]'),
        ("{{ {'b': 1, 'a': 2} | tojson(separators=(',', ':'), sort_keys=True) }}", '{"a":2,"b":1}'),
        ("{% for m in messages %}{{ m.role }}{% break %}{% endfor %}", "user"),
        ("{{ strftime_now('%C') }}", datetime.now().strftime("%C")),
    ],
)
def test_the_environment(render, template, text):
    assert render(template) == text


@pytest.mark.parametrize(
    ("settings", "older", "text"),
    [
        ({}, {"bos_token": "<a>"}, "<a>"),
        ({"added_tokens_decoder": {}}, {"bos_token": {"content": "<a>"}}, "<a>"),
        ({"bos_token": "<b>"}, {"bos_token": "<a>"}, "<a>"),
        ({"bos_token": "<b>", "added_tokens_decoder": {}}, {"bos_token": "<a>"}, "<b>"),
        ({"tokenizer_class": "LlamaTokenizerFast"}, {}, "<s>"),
        ({"tokenizer_class": "LlamaTokenizerFast", "bos_token": None}, {}, ""),
        ({"extra_special_tokens": {"turn": {"content": "<t>"}}, "add_bos_token": True}, {}, "<t>"),
    ],
)
def test_special_tokens(render, settings, older, text):
    template = "{{ bos_token }}{{ turn }}{{ add_bos_token }}"
    assert render(template, settings, {"special_tokens_map.json": older}) == text


def test_a_template_is_chosen_by_name_and_files_come_first(render):
    listed = [{"name": name, "template": name} for name in ("tool_use", "default")]
    assert (render(listed), render(listed, tools=[])) == ("default", "tool_use")
    assert render(listed, files={"chat_template.jinja": "file"}, tools=[]) == "file"
    named = {"additional_chat_templates/tool_use.jinja": "{{ tools[0].name }}"}
    assert (render(listed, files=named), render(listed, tools=[{"name": "f"}])) == ("file", "f")


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ raise_exception('roles must alternate') }}", "failed: roles must alternate"),
        ("{{ 1 + messages[0].content }}", "failed: unsupported operand"),
        ("{{ messages.clear() }}", "failed: .*unsafe"),
        ([{"name": "rag", "template": "x"}], r"no default chat template \(it has rag\)"),
        ([{"name": "default"}], "cannot be read"),
    ],
)
def test_a_template_that_cannot_be_used_is_refused(render, template, message):
    with pytest.raises(ModelError, match=message):
        render(template)
