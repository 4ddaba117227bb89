"""Refusals that must not wait until minutes have been spent on labels, or texts have gone to a teacher."""

from ontoloom.training.described.entailment import entailment_label
from ontoloom.training.described.lesson import Described
from ontoloom.training.encoders import check_script
from ontoloom.training.run import Run
from ontoloom.training.settings import ENTAILMENT_MODEL, JointSettings
from ontoloom.training.start import Start


def check_models(run: Run, lesson: Described, settings: JointSettings) -> None:
    check_script(Start.of(run, settings, "joint").encoder, lesson.passages)
    # The default is fetched only if there is something to ask it.
    if lesson.teacher is None and settings.entailment != ENTAILMENT_MODEL:
        entailment_label(settings.entailment)
