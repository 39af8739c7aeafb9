"""Writes a two-layer llama model of zeros, so that llama-bench has something to run."""
import math
import struct
import sys

WIDTH, VOCABULARY, LAYERS = 256, 256, 2


def string(text):
    return struct.pack("<Q", len(text)) + text.encode()


def value(item):
    if isinstance(item, str):
        return struct.pack("<I", 8) + string(item)
    return struct.pack("<II", 4, item) if isinstance(item, int) else struct.pack("<If", 6, item)


metadata = {
    "general.architecture": "llama",
    "tokenizer.ggml.model": "no_vocab",
    "llama.vocab_size": VOCABULARY,
    "llama.context_length": 512,
    "llama.embedding_length": WIDTH,
    "llama.feed_forward_length": WIDTH,
    "llama.block_count": LAYERS,
    "llama.attention.head_count": 4,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
}
tensors = {"token_embd": (WIDTH, VOCABULARY), "output": (WIDTH, VOCABULARY), "output_norm": (WIDTH,)}
for layer in range(LAYERS):
    for name in "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down attn_norm ffn_norm".split():
        tensors[f"blk.{layer}.{name}"] = (WIDTH,) if name.endswith("norm") else (WIDTH, WIDTH)

head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(metadata))
head += b"".join(string(key) + value(item) for key, item in metadata.items())
size = 0
for name, shape in tensors.items():
    head += string(name + ".weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, size)
    size += 4 * math.prod(shape)
with open(sys.argv[1], "wb") as model:
    model.write(head + bytes(-len(head) % 32 + size))
