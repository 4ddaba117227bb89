"""Starts the training of a method by its name."""

import dataclasses

import torch

from ontoloom.training.described.lesson import Described
from ontoloom.training.joint import train_joint
from ontoloom.training.published import train_baseline, train_seq2seq
from ontoloom.training.rkbert import train_rkbert
from ontoloom.training.run import Run
from ontoloom.training.saving import check_output
from ontoloom.training.settings import (
    BaselineSettings,
    JointSettings,
    RkbertSettings,
    Seq2seqSettings,
    Settings,
    TypesSettings,
)
from ontoloom.training.types import train_types
from ontoloom.training.weak.passages import Matched


def train_model(run: Run, method: str, settings: Settings, lesson: Matched | Described | None = None) -> None:
    check_output(run.output)
    if isinstance(lesson, Described):
        from ontoloom.training.described.checks import check_models
        from ontoloom.training.described.labels import with_schema_labels

        assert isinstance(settings, JointSettings)
        check_models(run, lesson, settings)
        torch.manual_seed(run.seed)
        run = with_schema_labels(run, lesson, settings)
    elif lesson:
        from ontoloom.training.weak.labels import with_weak_labels, with_weak_types

        torch.manual_seed(run.seed)
        # Shown the graph that its labels came from, a network would only learn to look them up.
        run = dataclasses.replace(run, kg=None)
        if isinstance(settings, JointSettings):
            run = with_weak_labels(run, lesson, settings)
        else:
            run = with_weak_types(run, lesson, settings)
    torch.manual_seed(run.seed)
    match settings:
        case JointSettings():
            train_joint(run, settings)
        case RkbertSettings():
            train_rkbert(run, settings)
        case TypesSettings():
            train_types(run, settings)
        case Seq2seqSettings():
            train_seq2seq(run, settings)
        case BaselineSettings():
            train_baseline(run, settings, method)
