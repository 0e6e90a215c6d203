"""SmolLM2's safetensors weights as a GGUF file, with no need of torch."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from truthdeck.core.models.model import OnProgress, Progress


def convert(name: str, source: Mapping[str, Path], target: Path, on_progress: OnProgress) -> None:
    """Write a model with its matrices in 8 bits. `source` has its files by their hub names."""
    config = _read_json(source["config.json"])
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _describe(writer, config)
        _add_tokenizer(writer, source, config)
        for tensor_name, weights in _tensors(name, source, config, on_progress):
            if weights.ndim == 1:
                writer.add_tensor(tensor_name, weights)
            else:
                kind = gguf.GGMLQuantizationType.Q8_0
                writer.add_tensor(tensor_name, gguf.quantize(weights, kind), raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()
    with target.open("rb") as written:
        os.fsync(written.fileno())


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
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
    tokens = sorted(numbers, key=numbers.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(source["tokenizer_config.json"])["chat_template"])


def _tensors(
    name: str, source: Mapping[str, Path], config: dict[str, Any], on_progress: OnProgress
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(source["model.safetensors"], "numpy") as file:
        keys = sorted(file.keys())
        for done, key in enumerate(keys, 1):
            weights = file.get_tensor(key).astype(np.float32)
            if count := heads.get(key.split(".")[-2]):
                # llama.cpp rotates neighbouring rows, where these weights pair a head's halves.
                halves = weights.reshape(count, 2, -1, weights.shape[1])
                weights = halves.swapaxes(1, 2).reshape(weights.shape)
            yield str(names.get_name(key, try_suffixes=(".weight",))), weights
            on_progress(Progress(f"Converting {name}", done, len(keys)))
