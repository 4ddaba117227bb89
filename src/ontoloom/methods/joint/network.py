"""The `joint` network, in two stages: the encoder with its span scores, then the pair scores.

Shapes: B windows, L positions, W span widths, T entity types, M mentions, P mention pairs,
G entity pairs, K mention pairs per entity pair, R relations.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.common.network import NEVER, encode_tree, zero_embedding
from ontoloom.methods.common.pairs import GAPS, MENTION_PAIRS, SENTENCE_GAPS
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.features import EXTRA_SLOTS, HINTS, MARKS
from ontoloom.runtime.tokens import SHAPES

_BOUNDARY, _KEY, _VALUE, _MENTION, _PAIR, _PRODUCT = 16, 64, 96, 256, 256, 64
_OFFSETS = 24


def _pick(values: Tensor, index: Tensor) -> Tensor:
    """values[b, index[b, ...]] for each window b, in the form that compiles to one plain gather."""
    starts = torch.arange(values.shape[0], device=values.device) * values.shape[1]
    return functional.embedding(index + starts.view(-1, *[1] * (index.dim() - 1)), values.flatten(0, 1))


class Spans(nn.Module):
    """Scores every span from sums over its tokens, so that wide spans cost no more than narrow ones."""

    def __init__(self, encoder: nn.Module, size: int, config: JointConfig) -> None:
        super().__init__()
        self.encoder = encoder
        self.types, self.width = len(config.entity_types), config.width
        self.shape = zero_embedding(SHAPES, size)
        self.mark = nn.Parameter(torch.zeros(4, size))
        self.dropout = nn.Dropout(0.1)
        self.hidden = nn.Linear(size, _MENTION)
        # The encoder was pretrained without case, and passes little of it on.
        self.hidden_mark = nn.Parameter(torch.zeros(MARKS, _MENTION))
        self.token_scores = nn.Linear(_MENTION, 3 * self.types + 2 * _BOUNDARY + 1)
        self.width_score = nn.Parameter(torch.full((self.width, self.types), -3.0))
        self.context = nn.Linear(size, _KEY + 2 * _VALUE)
        if config.knowledge:
            self.hint = nn.Parameter(torch.zeros(self.types + len(EXTRA_SLOTS), HINTS, size))
            # Shared by all types, so that it serves for those that a graph gains after training.
            self.trust = nn.Parameter(torch.full((HINTS, 1), 0.1))

    def forward(
        self,
        vectors: Tensor,
        shapes: Tensor,
        marks: Tensor,
        mask: Tensor | None = None,
        hints: Tensor | None = None,
        positions: Tensor | None = None,
        visible: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Span logits [B, L - 1, W, T] against "no mention", by first token; then what `Pairs` reads."""
        vectors = vectors + 0.2 * self.shape(shapes) + marks[..., :4] @ self.mark
        if hints is not None:
            vectors = vectors + 0.2 * hints.transpose(2, 3).flatten(2) @ self.hint.flatten(0, 1)
        if positions is None or visible is None:
            states = self.dropout(self.encoder(inputs_embeds=vectors, attention_mask=mask)[0])
        else:
            states = self.dropout(encode_tree(self.encoder, vectors, positions, visible))
        # PyTorch 2.11 fails to export a parameter that is itself multiplied by a whole number.
        scores = self.token_scores(functional.gelu(self.hidden(states) + 4 * (marks @ self.hidden_mark))).float()[:, 1:]
        if hints is not None:
            trusted = 5 * (self.trust * hints[:, 1:, :, : self.types]).flatten(2)
            scores = scores + functional.pad(trusted, (0, 2 * _BOUNDARY + 1))
        opens, closes, inside, query, key, joins = scores.split([self.types] * 3 + [_BOUNDARY] * 2 + [1], -1)

        steps = torch.arange(self.width, device=scores.device)
        lasts = (torch.arange(scores.shape[1], device=scores.device)[:, None] + steps).clamp(max=scores.shape[1] - 1)
        # A token that does not continue a name lowers every span that it would have to continue.
        # Compiled, `logsigmoid` gives minus infinity from -18 down, and the rest of the window would be lost.
        joined, total = -functional.softplus(-joins).cumsum(1), inside.cumsum(1)
        ends = (closes + joined)[:, lasts] + (opens - joined)[:, :, None]
        mean = (total[:, lasts] - (total - inside)[:, :, None]) / (steps[:, None] + 1)
        fit = (key[:, lasts] * query[:, :, None]).sum(-1, keepdim=True) * _BOUNDARY**-0.5
        return ends + mean + fit + self.width_score, states, self.context(states)


class Pairs(nn.Module):
    """Scores pairs of mentions, and pools them into pairs of entities (Verga et al. 2018).

    A pair reads the words between its mentions (Eberts and Ulges 2020) and the words that both mentions
    attend to (Zhou et al. 2021).
    """

    directed: Tensor

    def __init__(self, size: int, config: JointConfig) -> None:
        super().__init__()
        self.register_buffer("directed", torch.tensor(config.directed()).float(), persistent=False)
        # Where a row names two entities of a sentence, the first of them need not open it.
        self.sees_all = float(not config.single_label)
        self.dropout = nn.Dropout(0.1)
        self.mention = nn.Linear(3 * size, _MENTION)
        self.kind = zero_embedding(len(config.entity_types), _MENTION)
        self.norm = nn.LayerNorm(_MENTION)
        self.query = nn.Linear(_MENTION, _KEY)
        self.offset = zero_embedding(2 * _OFFSETS + 1, 1)
        self.roles = nn.Linear(2 * _MENTION + 2, 2 * (_PAIR + _PRODUCT))
        self.context = nn.Linear(2 * _VALUE, 2 * _PAIR)
        self.gap = zero_embedding(GAPS * SENTENCE_GAPS, 2 * _PAIR)
        self.hidden = nn.Linear(_PAIR + _PRODUCT, _PAIR // 2)
        self.relation = nn.Linear(_PAIR // 2, len(self.directed))
        nn.init.constant_(self.relation.bias, -4.0)

    def forward(
        self,
        states: Tensor,
        context: Tensor,
        mentions: Tensor,
        rows: Tensor,
        slots: Tensor,
        mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Logits per entity pair [B, G, 2, R] and per directed mention pair [B, 2P, R]."""
        first, last, kind, entity = mentions.unbind(-1)
        earlier, later, gap, sentence_gap = rows.unbind(-1)
        key, value, marker = context.split([_KEY, _VALUE, _VALUE], -1)
        token = torch.arange(states.shape[1], device=states.device) - 1
        past_first, past_last = token - first[..., None], token - last[..., None]

        covered = ((past_first >= 0) & (past_last <= 0)).float()
        mean = covered @ states / covered.sum(-1, keepdim=True).clamp(min=1)
        parts = torch.cat([_pick(states, first + 1), _pick(states, last + 1), mean], -1)
        mention = self.norm(functional.gelu(self.mention(parts)) + self.kind(kind))
        same = (entity[..., None] == entity[:, None]).float()
        count = same.sum(-1, keepdim=True)
        # The entity that a text opens with is often its subject, named or not, in every later sentence.
        opens_text = same[..., :1] * self.sees_all
        roles = self.roles(self.dropout(torch.cat([mention, same @ mention / count, count.log(), opens_text], -1)))

        offset = (past_first.clamp(max=0) + past_last.clamp(min=0)).clamp(-_OFFSETS, _OFFSETS) + _OFFSETS
        attention = self.query(mention) @ key.transpose(1, 2) * _KEY**-0.5
        attention = attention + 4 * self.offset(offset)[..., 0]
        if mask is not None:
            attention = attention + (1 - mask[:, None]) * NEVER
        shared = (_pick(attention, earlier) + _pick(attention, later)).softmax(-1) @ value
        is_between = _pick((past_last > 0).float(), earlier) * _pick((past_first < 0).float(), later)
        # A smooth maximum that is one matrix product.
        between = (is_between @ (3 * marker - 4).clamp(max=30).exp() + 1).log() / 3
        around = self.context(torch.cat([shared, between], -1)) + self.gap(gap * SENTENCE_GAPS + sentence_gap)

        head, tail = roles.chunk(2, -1)
        heads, tails = (
            _pick(head, torch.stack([earlier, later], -1)),
            _pick(tail, torch.stack([later, earlier], -1)),
        )
        summed = functional.gelu(heads[..., :_PAIR] + tails[..., :_PAIR] + around.unflatten(-1, (2, _PAIR)))
        hidden = functional.gelu(self.hidden(torch.cat([summed, heads[..., _PAIR:] * tails[..., _PAIR:]], -1)))
        logits = self.relation(hidden).float()
        logits = (self.directed * logits + (1 - self.directed) * logits.mean(2, keepdim=True)).flatten(1, 2)
        pooled = _pick(logits, slots.clamp(min=0)) + (slots < 0).float()[..., None] * NEVER
        return pooled.logsumexp(3), logits


class Answers(NamedTuple):
    """To a training batch."""

    spans: Tensor
    """Logits [span, 1 + T], with "no mention" first."""
    pairs: Tensor
    states: Tensor


class JointNetwork(nn.Module):
    def __init__(self, encoder: nn.Module, size: int, config: JointConfig) -> None:
        super().__init__()
        self.spans = Spans(encoder, size, config)
        self.knowledge = config.knowledge
        # Data that asks about pairs labels few of its entities, and those labels would drown out the pairs'.
        self.span_weight = 0.1 if config.single_label else 1.0
        self.pairs = Pairs(size, config)

    def example_inputs(self) -> dict[str, dict[str, Tensor]]:
        """Inputs to export each stage with. Prediction pads nothing, and scores pairs a window at a time."""
        size = self.spans.shape.embedding_dim
        indices = {"mentions": (1, 3, 4), "rows": (1, 5, 4), "slots": (1, 6, 2, MENTION_PAIRS)}
        spans = {"vectors": torch.zeros(2, 9, size), "shapes": torch.zeros(2, 9, dtype=torch.long)}
        spans["marks"] = torch.zeros(2, 9, MARKS)
        if self.knowledge:
            spans["hints"] = torch.zeros(2, 9, HINTS, len(self.spans.hint))
        if self.knowledge and self.knowledge.branches:
            spans |= {"positions": torch.zeros(2, 9, dtype=torch.long), "visible": torch.ones(2, 9, 9)}
        return {
            "spans": spans,
            "pairs": {"states": torch.zeros(1, 9, size), "context": torch.zeros(1, 9, _KEY + 2 * _VALUE)}
            | {name: torch.zeros(shape, dtype=torch.long) for name, shape in indices.items()},
        }

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        return self.loss(batch, self.answers(batch))

    def answers(self, batch: Mapping[str, Tensor]) -> Answers:
        span_logits, states, context = self.spans(
            *map(batch.get, ("vectors", "shapes", "marks", "mask", "hints", "positions", "visible"))
        )
        window, first, width, _ = batch["spans"].unbind(-1)
        pairs, _ = self.pairs(states, context, batch["mentions"], batch["rows"], batch["slots"], batch["mask"])
        spans = functional.pad(span_logits[window, first, width], (1, 0))
        return Answers(spans, pairs, states)

    def loss(self, batch: Mapping[str, Tensor], answers: Answers) -> Tensor:
        """Per token. An unlisted label may be true and merely missed, at the rate `*_missed`."""
        logits, label = answers.spans, batch["spans"][:, -1]
        span_loss = logits.logsumexp(-1) - torch.where(
            label > 0,
            logits.gather(1, label[:, None])[:, 0],
            (logits + functional.pad(_log(batch["span_missed"]), (1, 0))).logsumexp(-1),
        )
        logits = answers.pairs
        unlisted = functional.softplus(logits + _log(batch["pair_missed"]))
        pair_loss = functional.softplus(logits) - batch["listed"] * logits - (1 - batch["listed"]) * unlisted
        return (self.span_weight * span_loss.sum() + (pair_loss * batch["allowed"]).sum()) / batch["mask"].sum()


def _log(rate: Tensor) -> Tensor:
    return rate.log().clamp(min=NEVER)


def label_axes(config: JointConfig, aliases: Mapping[str, str]) -> dict[str, tuple[int, list[str]]]:
    """The parameters with a slice per label, as (axis, the slices' names), to carry them to other labels."""
    types, relations = (
        [aliases.get(name, name) for name in names] for names in (config.entity_types, config.relations)
    )
    scores = [f"{part} {name}" for part in ("opens", "closes", "inside") for name in types]
    scores += [str(row) for row in range(2 * _BOUNDARY + 1)]
    return {
        "spans.token_scores.weight": (0, scores),
        "spans.token_scores.bias": (0, scores),
        "spans.width_score": (1, types),
        "spans.hint": (0, [*types, *EXTRA_SLOTS]),
        "pairs.kind.weight": (0, types),
        "pairs.relation.weight": (0, relations),
        "pairs.relation.bias": (0, relations),
    }
