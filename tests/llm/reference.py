"""Llama in float64, over a whole text at once. It shares no code with the example."""

import numpy as np


def rope_speeds(settings, head_size):
    rope = settings.get("rope_parameters") or settings.get("rope_scaling") or {}
    theta = rope.get("rope_theta") or settings["rope_theta"]
    for pair in range(head_size // 2):
        speed = theta ** (-2 * pair / head_size)
        if rope.get("rope_type") == "llama3":
            low, high = rope["low_freq_factor"], rope["high_freq_factor"]
            wavelength, trained = 2 * np.pi / speed, rope["original_max_position_embeddings"]
            if wavelength > trained / low:
                speed /= rope["factor"]
            elif wavelength >= trained / high:
                smooth = (trained / wavelength - low) / (high - low)
                speed = (1 - smooth) * speed / rope["factor"] + smooth * speed
        yield speed


def softmax(x):
    weights = np.exp(x - x.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def reference_logits(settings, tensors, tokens):
    """[position, token]"""
    heads = settings["num_attention_heads"]
    head_size = settings.get("head_dim", settings["hidden_size"] // heads)
    angles = np.tile(np.outer(range(len(tokens)), list(rope_speeds(settings, head_size))), 2)

    def normalise(x, name):
        rms = np.sqrt((x * x).mean(axis=-1, keepdims=True) + settings["rms_norm_eps"])
        return x / rms * tensors[f"{name}.weight"]

    def project(x, name):
        return x @ tensors[f"{name}.weight"].T

    def by_head(x):
        x = x.reshape(len(tokens), -1, head_size).swapaxes(0, 1)
        return np.repeat(x, heads // len(x), axis=0)

    def rotate(x):
        first, second = np.split(x, 2, axis=-1)
        return x * np.cos(angles) + np.concatenate([-second, first], axis=-1) * np.sin(angles)

    x = tensors["model.embed_tokens.weight"][tokens]
    for index in range(settings["num_hidden_layers"]):
        layer = f"model.layers.{index}"
        h = normalise(x, f"{layer}.input_layernorm")
        q, k, v = (by_head(project(h, f"{layer}.self_attn.{name}_proj")) for name in "qkv")
        scores = rotate(q) @ rotate(k).swapaxes(1, 2) / np.sqrt(head_size)
        attended = softmax(np.where(np.tri(len(tokens), dtype=bool), scores, -np.inf)) @ v
        x = x + project(np.concatenate(attended, axis=1), f"{layer}.self_attn.o_proj")
        h = normalise(x, f"{layer}.post_attention_layernorm")
        gate, up = project(h, f"{layer}.mlp.gate_proj"), project(h, f"{layer}.mlp.up_proj")
        x = x + project(gate / (1 + np.exp(-gate)) * up, f"{layer}.mlp.down_proj")
    head = "model.embed_tokens" if settings["tie_word_embeddings"] else "lm_head"
    return project(normalise(x, "model.norm"), head)
