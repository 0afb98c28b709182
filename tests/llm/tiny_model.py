"""Makes small random models, as Transformers would save them."""

import json

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

SETTINGS = {
    "model_type": "llama",
    "num_hidden_layers": 2,
    "hidden_size": 96,
    "intermediate_size": 160,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "vocab_size": 259,
    "max_position_embeddings": 320,
    "rms_norm_eps": 0.01,
    "rope_theta": 500,
    "tie_word_embeddings": True,
    "eos_token_id": 257,
}
TEMPLATE = """\
{{ bos_token }}{% for message in messages %}
{{ message.role }}: {{ message.content }}{{ eos_token }}
{% endfor %}
{% if add_generation_prompt %}assistant: {% endif %}"""


def random_tensors(settings):
    """Its matrices lose nothing as int8 blocks, so only the activations' rounding is left."""
    random = np.random.default_rng(1)
    width, hidden = settings["hidden_size"], settings["intermediate_size"]
    heads = settings["num_attention_heads"]
    head_size = settings.get("head_dim", width // heads)
    kv_width = settings.get("num_key_value_heads", heads) * head_size

    def matrix(rows, columns):
        blocks = random.integers(-127, 128, (rows, columns // 32, 32))
        blocks[..., 7] = random.choice([-127, 127], blocks.shape[:2])
        scales = 2.0 ** random.integers(-12, -8, (*blocks.shape[:2], 1))
        return (blocks * scales).reshape(rows, columns)

    def gains():
        return random.integers(8, 24, width) / 16

    tensors = {"model.embed_tokens": matrix(settings["vocab_size"], width), "model.norm": gains()}
    if not settings["tie_word_embeddings"]:
        tensors["lm_head"] = matrix(settings["vocab_size"], width)
    for layer in range(settings["num_hidden_layers"]):
        for name, tensor in {
            "input_layernorm": gains(),
            "self_attn.q_proj": matrix(heads * head_size, width) * 2,
            "self_attn.k_proj": matrix(kv_width, width),
            "self_attn.v_proj": matrix(kv_width, width),
            "self_attn.o_proj": matrix(width, heads * head_size) / 4,
            "post_attention_layernorm": gains(),
            "mlp.gate_proj": matrix(hidden, width),
            "mlp.up_proj": matrix(hidden, width),
            "mlp.down_proj": matrix(width, hidden) / 4,
        }.items():
            tensors[f"model.layers.{layer}.{name}"] = tensor
    return {f"{name}.weight": tensor for name, tensor in tensors.items()}


def byte_tokenizer():
    """Tokens 0 to 255 are bytes. 256 begins a text, and 257 ends a turn."""
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    special = {"<s>": 256, "</s>": 257}
    vocabulary = {f"<0x{byte:02X}>": byte for byte in range(128, 256)}
    vocabulary |= {chr(byte): byte for byte in range(128)} | special | {"<unused>": 258}
    return {
        "version": "1.0",
        "added_tokens": [
            {"id": token, "content": text, "special": True, **flags}
            for text, token in special.items()
        ],
        "model": {"type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": True},
        "decoder": {"type": "Sequence", "decoders": [{"type": "ByteFallback"}, {"type": "Fuse"}]},
    }


def save_model(folder, settings=SETTINGS, tensors=None, dtype=ml_dtypes.bfloat16, shards=1):
    tensors = tensors or random_tensors(settings)
    files = {}
    for shard in range(shards):
        suffix = f"-{shard + 1:05}-of-{shards:05}" if shards > 1 else ""
        share = {name: tensors[name].astype(dtype) for name in list(tensors)[shard::shards]}
        save_file(share, folder / f"model{suffix}.safetensors")
        files |= dict.fromkeys(share, f"model{suffix}.safetensors")
    if shards > 1:
        (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    special = {"bos_token": {"content": "<s>"}, "eos_token": "</s>"}
    for name, content in {
        "config": settings,
        "tokenizer": byte_tokenizer(),
        "tokenizer_config": {"chat_template": TEMPLATE, **special},
    }.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return tensors
