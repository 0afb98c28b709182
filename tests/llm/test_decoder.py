"""The kernels and the loader, against NumPy."""

import halyard
import numpy as np
import pytest
from checkpoint import Checkpoint
from config import ModelError
from decoder import Decoder, Sampling
from quantise import quantise
from reference import reference_logits, softmax
from tiles import Tile
from tiny_model import SETTINGS, random_tensors, save_model
from weights import Weights

TEXT = np.random.default_rng(2).integers(0, SETTINGS["vocab_size"], 300).tolist()
PROMPT = TEXT[:5]
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 64,
}


def load(device, folder, **options):
    checkpoint = Checkpoint(str(folder))
    return Weights(device, checkpoint.config, checkpoint.tensors(), **options)


def assert_follows_reference(decoder, settings, tensors, text):
    expected = reference_logits(settings, tensors, text)
    errors = []
    for position in range(len(text)):
        [chosen] = decoder.generate(text[: position + 1], 1)
        logits = decoder.logits()
        assert chosen == logits.argmax()
        errors.append(
            np.linalg.norm(logits - expected[position]) / np.linalg.norm(expected[position])
        )
    assert max(errors) < 0.003  # Most of that is the cache's float16.


@pytest.fixture(scope="module")
def weights(device, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    save_model(folder)
    return load(device, folder)


@pytest.fixture(scope="module")
def decoder(weights):
    return Decoder(weights, 320)


def test_logits_follow_the_reference_over_several_tiles_of_the_cache(decoder):
    assert_follows_reference(decoder, SETTINGS, random_tensors(SETTINGS), TEXT)


def test_an_untied_sharded_model_with_llama3_rope_and_tables_in_parts(device, tmp_path):
    settings = SETTINGS | {
        "tie_word_embeddings": False,
        "rope_scaling": LLAMA3_ROPE,
        "head_dim": 48,
    }
    tensors = save_model(tmp_path, settings, dtype=np.float16, shards=3)
    weights = load(device, tmp_path, part_size=10_000)
    assert len(weights.embeddings) == len(weights.head) == 3
    assert_follows_reference(Decoder(weights, 64), settings, tensors, TEXT[:60])


def test_odd_tiles_without_native_dots_pass_validation(tmp_path, capfd):
    """Its groups span several subgroups and end in part of one, and some take several passes."""
    settings = SETTINGS | {"rope_parameters": LLAMA3_ROPE | {"rope_theta": 90}}
    settings |= {"intermediate_size": 1184, "num_key_value_heads": 6}
    tensors = save_model(tmp_path, settings, dtype=np.float32)
    tiles = {
        "qkv": Tile(5, 8),
        "attend": Tile(6),
        "output": Tile(64, 4),
        "gate_up": Tile(2, 4),
        "down": Tile(35, 4),
        "logits": Tile(8, 16),
        "choose": Tile(37),
    }
    device = halyard.Device("vulkan", disable=["packed-dot", "int8"], validate=True)
    decoder = Decoder(load(device, tmp_path), 32, tiles=tiles)
    assert_follows_reference(decoder, settings, tensors, TEXT[:20])
    assert not capfd.readouterr().err


def test_a_layer_takes_five_barriers(decoder):
    assert decoder.program.counters["barriers"] == 5 * SETTINGS["num_hidden_layers"] + 2


@pytest.mark.parametrize("sampling", [Sampling(), Sampling(1.5, top_k=30, seed=4)])
def test_queued_steps_equal_steps_taken_one_by_one(weights, decoder, sampling):
    text = list(PROMPT)
    for _ in range(20):
        text += decoder.generate(text, 1, sampling)
    assert PROMPT + Decoder(weights, 320, in_flight=4).generate(PROMPT, 20, sampling) == text


def test_a_dropped_run_leaves_no_trace_and_only_new_tokens_are_read(decoder):
    expected = decoder.generate(TEXT[:12], 8)
    for position, _ in decoder.run(TEXT[:7] + TEXT[100:120]):
        if position == 15:
            break
    steps = list(decoder.run(TEXT[:12], 8))
    assert steps == list(enumerate(TEXT[:12] + expected))[8:]


def test_generation_ends_with_the_context(decoder):
    assert len(decoder.generate(TEXT)) == 20


@pytest.mark.parametrize(
    ("prompt", "message"),
    [([], "is empty"), ([1] * 320, "320 tokens.*context of 320"), ([259], "259 is outside")],
)
def test_bad_prompts_are_refused(decoder, prompt, message):
    with pytest.raises(ModelError, match=message):
        decoder.generate(prompt)


@pytest.mark.parametrize(
    "options",
    [{}, {"top_k": 1}, {"top_k": 3}, {"top_p": 0.6}, {"top_k": 6, "top_p": 0.9}],
    ids=str,
)
def test_samples_follow_the_softmax_of_the_tokens_that_are_kept(decoder, options):
    draws, temperature = 600, 0.4
    tokens = [
        decoder.generate(PROMPT, 1, Sampling(temperature, seed=seed, **options))[0]
        for seed in range(draws)
    ]
    chances = softmax(decoder.logits().astype(np.float64) / temperature)
    order = np.argsort(-chances)
    chances, counts = chances[order], np.bincount(tokens, minlength=len(order))[order]
    kept = min(
        options.get("top_k", 259), np.searchsorted(chances.cumsum(), options.get("top_p", 2)) + 1
    )
    assert counts[:kept].sum() == draws
    if options:
        assert counts[kept - 1] > 0
    # The Kolmogorov-Smirnov distance that chance exceeds once in a thousand times.
    expected = chances[:kept].cumsum() / chances[:kept].sum()
    assert np.abs(counts[:kept].cumsum() / draws - expected).max() < 1.95 / np.sqrt(draws)


def test_padding_is_never_sampled(decoder):
    assert max(decoder.generate(PROMPT, 300, Sampling(1000))) < SETTINGS["vocab_size"]


def test_quantising_is_off_by_at_most_half_a_step():
    random = np.random.default_rng(3)
    matrix = random.standard_normal((301, 64)) * 10.0 ** random.integers(-12, 12, (301, 1))
    matrix[5] = 0
    weights, scales = quantise(matrix)
    scales = (scales.astype(np.uint32) << 16).view(np.float32).swapaxes(1, 2).reshape(304, 2)
    restored = weights * np.repeat(scales, 32, axis=1)
    steps = np.repeat(np.abs(matrix).reshape(301, 2, 32).max(axis=2) / 127, 32, axis=1)
    assert (np.abs(restored[:301] - matrix) <= 0.505 * steps).all()
    assert not restored[301:].any()
