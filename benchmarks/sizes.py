"""F1 against speed for the three sizes, trained on CoNLL04.

python benchmarks/sizes.py DATA --work FOLDER [--plot FILE.svg]

It shares its work folder with quality.py. Run it on an idle machine.
"""

import math
import time
from pathlib import Path
from statistics import median

from arguments import parser_for
from quality import figures, trained

import ontoloom
from ontoloom.models.model import Model

SIZES = ("fast", "default", "accurate")
COPIES, ROUNDS = 2, 3


def words_per_second(model: Model, texts: list[str]) -> float:
    started = time.perf_counter()
    for _ in model.stream(texts):
        pass
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - started)


def plot(points: dict[str, tuple[float, float]]) -> str:
    """Each point is a speed and an F1."""

    def x(speed: float) -> float:
        return 60 + 200 * math.log10(speed / 500)

    def y(f1: float) -> float:
        return 20 + 9 * (80 - f1)

    parts = ['<rect width="560" height="300" fill="white"/>']
    for f1 in range(55, 81, 5):
        parts.append(f'<path d="M60 {y(f1)}H540" stroke="#ddd"/><text x="45" y="{y(f1) + 4}">{f1}</text>')
    for speed in (1000, 3000, 10_000, 30_000, 100_000):
        parts.append(f'<path d="M{x(speed):.0f} 20V245" stroke="#ddd"/>')
        parts.append(f'<text x="{x(speed):.0f}" y="262">{speed:,}</text>')
    for size, (speed, f1) in points.items():
        parts.append(f'<circle cx="{x(speed):.0f}" cy="{y(f1):.0f}" r="5" fill="#2563eb"/>')
        parts.append(f'<text x="{x(speed):.0f}" y="{y(f1) - 10:.0f}" font-weight="bold">{size}</text>')
    parts.append('<text x="300" y="288">Words a second on two cores</text>')
    parts.append('<text transform="translate(18 132) rotate(-90)">Relation F1 on CoNLL04</text>')
    style = 'viewBox="0 0 560 300" width="560" font-family="sans-serif" font-size="13" text-anchor="middle"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *parts, "</svg>\n"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    models = {size: trained(options.data, "conll04", options.work, size)[0] for size in SIZES}
    f1 = {size: figures(options.data, "conll04", model)[3] for size, model in models.items()}
    # News as well, but none that a model has seen. The sizes take turns, so that a slow minute hits them alike.
    texts = [document.text for document in ontoloom.read(options.data / "nyt11/test.json")] * COPIES
    rounds = [{size: words_per_second(model, texts) for size, model in models.items()} for _ in range(ROUNDS)]
    speed = {size: median(own[size] for own in rounds) for size in models}
    print("| Size | Relation F1 | Of the default's | Words/s | Times the default's |\n|---|---|---|---|---|")
    for size in models:
        ratios = f1[size] / f1["default"], speed[size] / speed["default"]
        print(f"| `{size}` | {f1[size]:.1f} | {ratios[0]:.1%} | {speed[size]:,.0f} | {ratios[1]:.2f} |")
    if options.plot:
        options.plot.write_text(plot({size: (speed[size], f1[size]) for size in models}), encoding="utf-8")


if __name__ == "__main__":
    main()
