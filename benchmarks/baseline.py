"""The speed baseline: a bare bert-base pass in PyTorch float32, with no task on top.

python benchmarks/baseline.py DOCUMENTS.jsonl    prints its words per second
"""

import sys
import time

import torch
import transformers

import ontoloom
from ontoloom.models.hub import cached_first
from ontoloom.runtime.privacy import silence_dependencies

ENCODER = "google-bert/bert-base-uncased"
# Batches of about this many tokens are its fastest on a CPU.
BATCH_TOKENS = 1024


def words_per_second(texts: list[str]) -> float:
    """Only the passes are timed: not loading, not tokenising. Batches are sorted, so there is little padding."""

    def fetch(is_cached: bool) -> tuple:
        model = transformers.AutoModel.from_pretrained(ENCODER, dtype="float32", local_files_only=is_cached)
        return model.eval(), transformers.AutoTokenizer.from_pretrained(ENCODER, local_files_only=is_cached)

    model, tokenizer = cached_first(ENCODER, fetch)
    windows = tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)["input_ids"]
    windows.sort(key=len, reverse=True)
    batches = []
    while windows:
        size = BATCH_TOKENS // len(windows[0])
        batches.append(tokenizer.pad({"input_ids": windows[:size]}, return_tensors="pt"))
        del windows[:size]
    with torch.inference_mode():
        model(**batches[0])
        started = time.perf_counter()
        for batch in batches:
            model(**batch)
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - started)


if __name__ == "__main__":
    silence_dependencies()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(words_per_second([document.text for document in ontoloom.read(sys.argv[1])]))
