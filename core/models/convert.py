"""Convert a SmolLM model's safetensors weights to a GGUF file, without torch."""

import json
import math
import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from truthdeck.core.models.model import OnProgress, Progress

_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def convert(
    name: str, source: Mapping[str, Path], target: Path, on_progress: OnProgress, *, bits: int
) -> None:
    """Write a model with its matrices in 8 or 16 bits. `source` has its files by hub name."""
    config = _read_json(source["config.json"])
    kind = "Q8_0" if bits == 8 else "BF16"
    with ExitStack() as stack:
        writer = gguf.GGUFWriter(target, config["model_type"])
        stack.callback(writer.close)
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind}"])
        _describe(writer, config)
        _add_tokenizer(writer, source, config)
        shards = [path for file, path in source.items() if file.endswith(".safetensors")]
        opened = [stack.enter_context(safe_open(shard, "numpy")) for shard in shards]
        files = dict(sorted((key, file) for file in opened for key in file.keys()))  # noqa: SIM118
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        kinds = {}
        for key, file in files.items():
            shape = file.get_slice(key).get_shape()
            kinds[key] = gguf.GGMLQuantizationType[kind if len(shape) > 1 else "F32"]
            size = math.prod(gguf.quant_shape_to_byte_shape(shape, kinds[key]))
            tensor = str(names.get_name(key, try_suffixes=(".weight",)))
            writer.add_tensor_info(tensor, shape, np.dtype(np.float32), size, kinds[key])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        # One tensor at a time, so that the model is never in memory as a whole.
        for done, (key, file) in enumerate(files.items(), 1):
            weights = _reordered(key, file.get_tensor(key).astype(np.float32), config)
            writer.write_tensor_data(gguf.quantize(weights, kinds[key]))
            on_progress(Progress(f"Converting {name}", done, len(files)))
    with target.open("rb") as written:
        os.fsync(written.fileno())


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(
    writer: gguf.GGUFWriter, source: Mapping[str, Path], config: dict[str, Any]
) -> None:
    tokenizer = _read_json(source["tokenizer.json"])
    control = {added["content"] for added in tokenizer["added_tokens"] if added["special"]}
    numbers = tokenizer["model"]["vocab"]
    numbers |= {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if template := source.get("chat_template.jinja"):
        writer.add_chat_template(template.read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(_read_json(source["tokenizer_config.json"])["chat_template"])


def _reordered(
    key: str, weights: NDArray[np.float32], config: dict[str, Any]
) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring rows, where these weights pair the halves of a head."""
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    if count := heads.get(key.split(".")[-2]):
        halves = weights.reshape(count, 2, -1, weights.shape[1])
        return halves.swapaxes(1, 2).reshape(weights.shape)
    return weights
