"""An epoch of `seq2seq` on WebNLG as `train` runs it, beside one in unbucketed float32 batches of 128.

python benchmarks/epoch.py DATA

Both use the same network and optimiser, and neither scores dev. Run it on an idle machine.
"""

import dataclasses
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from arguments import parser_for
from coarse_sets import webnlg

from ontoloom.methods.coarse.config import Seq2seqConfig
from ontoloom.methods.seq2seq.network import SIZE, Transformer
from ontoloom.training.coarse import Lesson, float_model, survey
from ontoloom.training.loop import Checkpoint, Task, fit
from ontoloom.training.published import MAX_WINDOW, PACE
from ontoloom.training.settings import Schedule, Settings
from ontoloom.training.words import word_vocabulary

BATCH = 128


def unbucketed(task: Task) -> None:
    random = np.random.default_rng(0)
    order = random.permutation(len(task.lengths)).tolist()
    optimizer = torch.optim.Adam(task.network.train().parameters(), PACE.learning_rate, fused=True)
    for start in range(0, len(order), BATCH):
        batch = task.collate(order[start : start + BATCH], random)
        task.network({name: torch.from_numpy(array) for name, array in batch.items()}).backward()
        torch.nn.utils.clip_grad_norm_(task.network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()


def as_trained(task: Task) -> None:
    schedule = Schedule.derive(Settings(epochs=1), PACE, tokens=sum(task.lengths), seed=0)
    with tempfile.TemporaryDirectory() as work:
        fit(task, schedule, Checkpoint(Path(work) / "checkpoint.pt", "", Settings().checkpoint_seconds))


def main() -> None:
    train = webnlg(parser_for(__doc__).parse_args().data)[0]
    vocabulary = word_vocabulary((document.text for document in train), None, 0)
    config, examples = survey(Seq2seqConfig, train, vocabulary.tokenizer, Settings(), MAX_WINDOW)
    seconds = []
    for epoch in (as_trained, unbucketed):
        reader = Transformer(SIZE, len(config.triples), config.window)
        lesson = Lesson.of(float_model(config, reader, vocabulary), reader, examples, SIZE**0.5)
        task = dataclasses.replace(lesson.task([], lesson.learner), dev_score=lambda: 0.0)
        started = time.perf_counter()
        epoch(task)
        seconds.append(time.perf_counter() - started)
    print(f"As trained: {seconds[0]:.0f} s. Unbucketed: {seconds[1]:.0f} s. Ratio: {seconds[0] / seconds[1]:.2f}.")


if __name__ == "__main__":
    main()
