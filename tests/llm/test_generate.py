"""The command, as a user meets it."""

import io
import json
import re
import shutil

import generate
import numpy as np
import pytest
from checkpoint import Checkpoint
from text import Text
from tiny_model import SETTINGS, random_tensors, save_model

REPLY = "né€😀"


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words):
        status = generate.main(["--model", str(tmp_path), "--device", "vulkan", *words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def parrot(tmp_path):
    """A model that answers a space with REPLY, byte by byte, and then ends its turn."""
    settings = SETTINGS | {"tie_word_embeddings": False}
    tensors = {name: 0 * tensor for name, tensor in random_tensors(settings).items()}
    tensors["model.norm.weight"] += 1
    chain = [*f" {REPLY}".encode(), settings["eos_token_id"]]
    for link in range(len(chain) - 1):
        tensors["model.embed_tokens.weight"][chain[link], link] = 1
        tensors["lm_head.weight"][chain[link + 1], link] = 1
    save_model(tmp_path, settings, tensors)


def test_it_streams_a_reply_until_the_turn_ends(parrot, run):
    status, out, err = run("Hi")
    assert (status, out) == (0, f"{REPLY}\n")
    assert re.search(r"\[22 tokens in, 11 out, [\d.]+ tokens a second\]", err)


@pytest.mark.parametrize(("option", "value"), [("--tokens", "4"), ("--context", "6")])
def test_a_reply_that_is_cut_short_says_so_and_shows_no_half_character(parrot, run, option, value):
    status, out, err = run("--raw", "a ", option, value)
    assert (status, out) == (0, "né\n")
    assert f"cut short by {option}" in err


def test_a_model_is_fetched_by_name_with_its_weights_last(parrot, run, tmp_path, monkeypatch):
    snapshot, fetched = tmp_path / "0123abcd", []
    snapshot.mkdir()

    def settings(name, allow_patterns):
        for pattern in allow_patterns:
            for file in tmp_path.glob(pattern):
                shutil.copy(file, snapshot)
        return snapshot

    def weights(name, file, revision):
        fetched.append((name, file, revision))
        return tmp_path / file

    monkeypatch.setattr("checkpoint.snapshot_download", settings)
    monkeypatch.setattr("checkpoint.hf_hub_download", weights)
    assert run("--model", "some/parrot", "--context", "99999", "Hi")[0] == 1
    assert not fetched
    assert run("--model", "some/parrot", "Hi")[:2] == (0, f"{REPLY}\n")
    assert fetched == [("some/parrot", "model.safetensors", "0123abcd")]


def test_loading_shows_progress_on_a_terminal_alone(parrot, run, monkeypatch):
    assert "Loading" not in run("Hi")[2]
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "Loading" in run("Hi")[2]


def test_a_chat_keeps_its_turns(parrot, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Hi\n\nHo\n"))
    status, out, err = run()
    assert (status, out) == (0, f"{REPLY}\n" * 2)
    assert re.findall(r"(\d+) tokens in", err) == ["22", "55"]


def test_a_seed_repeats_a_sample_and_the_model_gives_the_defaults(parrot, run, tmp_path):
    (tmp_path / "generation_config.json").write_text('{"do_sample": true, "temperature": 5}')
    first, again, other = (run("Hi", "-n", "30", "--seed", seed)[1] for seed in "112")
    assert first == again != other
    assert run("Hi", "--temperature", "0")[1] == run("Hi", "--top-k", "1")[1] == f"{REPLY}\n"


def test_a_trace_has_every_dispatch(parrot, run, tmp_path):
    words = "--raw", " ", "-n", "3", "--trace", str(tmp_path / "trace.json")
    # Lavapipe compiles a kernel as it first runs, which may outlast a wrap of its shader clock.
    run(*words)
    status, _, err = run(*words)
    assert status == 0
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    layer = ["qkv", "attend", "output", "gate_up", "down"]
    step = ["embed", *layer, *layer, "logits", "choose"]
    dispatches = [event["name"] for event in events if event.get("cat") == "dispatch"]
    assert sorted(dispatches) == sorted(step * 3)
    assert "gate_up" in err


def test_text_goes_through_the_template_and_comes_back_in_whole_characters(parrot, tmp_path):
    text = Text(Checkpoint(str(tmp_path)))
    turns = [{"role": "system", "content": "é"}, {"role": "user", "content": "Hi"}]
    expected = [256, *"system: é".encode(), 257, *b"\nuser: Hi", 257, *b"\nassistant: "]
    assert text.encode_chat(turns) == expected
    assert list(text.stream([32], REPLY.encode())) == list(REPLY)
    assert "".join(text.stream([32], "é".encode() + b"\xffok")) == "é\ufffdok"


def test_tools_and_documents_reach_the_prompt(parrot, run, tmp_path):
    (tmp_path / "chat_template.jinja").write_text("{{ tools[0].name }}{{ documents[0].name }} ")
    file = tmp_path / "list.json"
    file.write_text('[{"name": "four"}]')
    assert "[9 tokens in" in run("Hi", "--tools", str(file), "--documents", str(file))[2]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_trace_does_not_replace_the_model(parrot, run, tmp_path, name):
    before = (tmp_path / name).read_bytes()
    (tmp_path / "trace.json").symlink_to(name)
    assert_refused(run("Hi", "--trace", str(tmp_path / "trace.json")), f"would replace .*{name}")
    assert (tmp_path / name).read_bytes() == before


def assert_refused(result, message):
    status, out, err = result
    assert (status, out) == (1, "")
    assert re.search(f"^error: .*{message}", err, re.MULTILINE), err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "model_type is 'gpt2'; only 'llama'"),
        ({"hidden_act": "gelu"}, "hidden_act is 'gelu'; only 'silu'"),
        ({"attention_bias": True}, "attention_bias is True"),
        ({"quantization_config": {"bits": 4}}, "quantization_config is"),
        ({"rope_scaling": {"type": "yarn"}}, "rope_type is 'yarn'"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "has no factor"),
        ({"rope_scaling": "linear"}, "rope_scaling is 'linear'"),
        ({"rope_parameters": {"partial_rotary_factor": 0.5}}, "partial_rotary_factor is 0.5"),
        ({"intermediate_size": 100}, "intermediate_size is 100, .* multiple of 32"),
        ({"num_key_value_heads": 4}, "num_attention_heads is 6, .* multiple of 4"),
        ({"vocab_size": None}, "has no vocab_size"),
        ({"hidden_size": "96"}, "hidden_size is '96', .* positive int"),
        ({"num_hidden_layers": 3}, "no tensor model.layers.2"),
        ({"vocab_size": 300}, r"shape \(259, 96\), but config.json implies \(300, 96\)"),
    ],
)
def test_unsupported_settings_are_refused(run, tmp_path, change, message):
    save_model(tmp_path, SETTINGS | change, random_tensors(SETTINGS))
    assert_refused(run("Hi"), message)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--raw", "x" * 320], "320 tokens, .* context of 320"),
        (["--raw", ""], "prompt is empty"),
        (["\udcff"], "not valid UTF-8"),
        (["Hi", "--context", "321"], "the model allows 320"),
        (["Hi", "--temperature", "nan"], "temperature is nan"),
        (["Hi", "--top-p", "0"], "top_p is 0"),
        (["Hi", "--top-k", "-1"], "top_k is -1"),
        (["Hi", "--raw", "--system", "Be brief"], "needs a chat template"),
        (["Hi", "--raw", "--tools", "tools.json"], "--tools needs a chat template"),
        (["Hi", "--documents", __file__], "is not JSON"),
        (["Hi", "--device", "abacus"], "abacus"),
        (["Hi", "--model", "./no/such/folder"], "is not a folder"),
    ],
)
def test_bad_requests_are_refused(parrot, run, words, message):
    assert_refused(run(*words), message)


@pytest.mark.parametrize(
    ("file", "missing", "damaged"),
    [
        ("config.json", "has no config.json", "not a JSON object"),
        ("tokenizer.json", "cannot read", "cannot read"),
        ("model.safetensors", "has no model.safetensors", "is damaged"),
    ],
)
def test_damaged_and_missing_files_are_refused(parrot, run, tmp_path, file, missing, damaged):
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:-9])
    assert_refused(run("Hi"), damaged)
    (tmp_path / file).unlink()
    assert_refused(run("Hi"), missing)


def test_weights_that_are_not_finite_floats_are_refused(run, tmp_path):
    tensors = save_model(tmp_path, dtype=np.int8)
    assert_refused(run("Hi"), "is I8; only BF16")
    tensors["model.layers.1.mlp.up_proj.weight"][3, 4] = np.nan
    save_model(tmp_path, tensors=tensors)
    assert_refused(run("Hi"), "not a number")
