"""Write the simulated samples, which no person wrote or coded: python sample_data/simulate.py [FOLDER]"""

import bisect
import csv
import math
import random
import sys
from pathlib import Path
from typing import Any, NamedTuple


class Theme(NamedTuple):
    share: float
    vagueness: float  # how often an answer only hints at it
    definition: str
    plain: tuple[str, ...]
    vague: tuple[str, ...]


THEMES = {
    "cost": Theme(
        0.38,
        0.1,
        "Fares, fuel, parking or any other price of the journey.",
        ("The monthly pass has become too expensive.", "Parking costs me more than lunch.", "Fares went up again."),
        ("I am not sure it is worth it any more.", "My employer used to help with the pass."),
    ),
    "time": Theme(
        0.45,
        0.18,
        "How long the journey takes, delays, and waiting.",
        ("The bus is late most mornings.", "It takes over an hour each way.", "I wait twenty minutes to change."),
        ("I have to get up much earlier than I would like.", "The timetable changed in spring."),
    ),
    "safety": Theme(
        0.2,
        0.22,
        "Fear of traffic, crime or harassment on the way.",
        ("Cars pass dangerously close to my bike.", "I feel unsafe at the station at night."),
        ("The underpass is badly lit.", "I avoid the last train when I can."),
    ),
    "comfort": Theme(
        0.3,
        0.8,
        "Crowding, seats, noise, heat or cleanliness.",
        ("The carriages are hot and packed.", "I never get a seat.", "The buses are dirty and loud."),
        ("I arrive tired.", "It is not a pleasant way to start the day.", "I cannot get any reading done."),
    ),
    "access": Theme(
        0.06,
        0.25,
        "Barriers for people with a disability, a pram or luggage.",
        ("The lift is often broken and I use a wheelchair.", "There is no room for a pram on the bus."),
        ("There are a lot of stairs at my stop.",),
    ),
}
OPENINGS = (
    "I go in four days a week.",
    "I have made this trip for years.",
    "We moved here recently.",
    "I work shifts.",
)
CODERS = {"coder_a": (1.1, 0.0), "coder_b": (1.2, 0.4), "coder_c": (1.3, -0.4)}  # noise, and leaning towards yes
MODELS = {"model_large": (1.0, 0.0), "model_small": (2.2, 0.6)}

LEVELS = ("beginning", "developing", "proficient", "advanced")
CRITERIA = {
    "thesis": (0.4, ("No claim.", "A vague claim.", "A clear claim.", "A precise and arguable claim.")),
    "evidence": (0.5, ("None given.", "Some, loosely tied.", "Relevant throughout.", "Relevant and weighed.")),
    "style": (0.85, ("Hard to follow.", "Uneven.", "Clear.", "Clear and engaging.")),
}
SEVERITY = {"rater_1": 0.0, "rater_2": 0.1, "rater_3": -0.6, "rater_4": 0.2}
# Each reader's leaning in the first session, and its change from one to the next.
READERS = {"reader_1": (0, 0), "reader_2": (0.1, 0), "reader_3": (-0.8, 0), "reader_4": (-0.7, 0.7), "reader_5": (0, 0)}
SMALL_TALK = ("That is how it is most days.", "I said so to my sister as well.", "It was the same last year.")


def write(path: Path, rows: list[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def survey_answer(number: int, rng: random.Random) -> tuple[dict[str, str], dict[str, float]]:
    """An answer, and how plainly each theme stands in it, as log odds."""
    sentences, signals = [], {}
    for name, theme in THEMES.items():
        is_there, is_vague = rng.random() < theme.share, rng.random() < theme.vagueness
        signals[name] = (0.4 if is_vague else 3.0) if is_there else -2.8
        sentences += [rng.choice(theme.vague if is_vague else theme.plain)] if is_there else []
    rng.shuffle(sentences)
    text = " ".join([rng.choice(OPENINGS), *(sentences or ["I have no complaints."])])
    return {"id": f"A{number:03}", "site": rng.choice(("centre", "suburb", "rural")), "text": text}, signals


def write_themes(folder: Path, rng: random.Random) -> None:
    answers = [survey_answer(number, rng) for number in range(1, 601)]
    checked = sorted(rng.sample(answers, 200), key=lambda answer: answer[0]["id"])
    for coder, (noise, leaning) in CODERS.items():
        rows = [
            unit | {name: "yes" if rng.gauss(signal + leaning, noise) > 0 else "no" for name, signal in signals.items()}
            for unit, signals in checked[: 160 if coder == "coder_c" else None]
        ]
        write(folder / f"{coder}.csv", rows)
    for model, (noise, leaning) in MODELS.items():
        rows = []
        for unit, signals in answers:
            rows.append(dict(unit) if model == "model_large" else {"id": unit["id"]})
            for name, signal in signals.items():
                chance = 1 / (1 + math.exp(-1.5 * rng.gauss(signal + leaning, noise)))
                rows[-1] |= {name: "yes" if chance > 0.5 else "no", f"{name}_prob": f"{chance:.3f}"}
            if model == "model_small" and rng.random() < 0.02:
                rows[-1] |= {"safety": rng.choice(("", "I cannot answer that.")), "safety_prob": ""}
        write(folder / f"{model}.csv", rows)
    codebook = [
        {"item": name, "label": label, "definition": definition}
        for name, theme in THEMES.items()
        for label, definition in (("", theme.definition), ("no", "Not mentioned."), ("yes", "Mentioned or implied."))
    ]
    write(folder / "codebook.csv", codebook)


def write_rubric(folder: Path, rng: random.Random) -> None:
    abilities = [rng.gauss(0, 0.8) for _ in range(60)]
    essays = [{name: rng.gauss(ability, 0.6) for name in CRITERIA} for ability in abilities]
    for round_, looseness in ((1, 1.0), (2, 0.55)):
        rows = [
            {"essay": f"E{number:02}", "rater": rater}
            | {
                name: LEVELS[bisect.bisect((-0.9, 0, 0.9), essay[name] + looseness * rng.gauss(severity, noise))]
                for name, (noise, _) in CRITERIA.items()
            }
            for number, essay in enumerate(essays, 1)
            for rater, severity in SEVERITY.items()
        ]
        write(folder / f"round_{round_}.csv", rows)
    codebook = [
        {"item": name, "label": label, "definition": definition, "level": "ordinal"}
        for name, (_, definitions) in CRITERIA.items()
        for label, definition in zip(LEVELS, definitions, strict=True)
    ]
    write(folder / "codebook.csv", codebook)


def reading_of(size: float, severity: float) -> dict[str, Any]:
    grade = 1 + bisect.bisect((-1.2, -0.4, 0.4, 1.2), severity)
    return {"size_mm": f"{size:.1f}", "grade": grade, "trial": "include" if size + 3 * severity > 33 else "exclude"}


def write_readers(folder: Path, rng: random.Random) -> None:
    reads, gold = [], []
    for number in range(1, 61):
        size, severity, scan = rng.gauss(30, 7), rng.gauss(0, 1), {"case": f"S{number:02}"}
        gold.append(scan | reading_of(size, severity))
        for reader in sorted(rng.sample(list(READERS), 3)):
            start, change = READERS[reader]
            for session in range(3):
                leaning = start + change * session
                read = reading_of(rng.gauss(size + 1.5 * leaning, 2), rng.gauss(severity + 0.7 * leaning, 0.3))
                reads.append(scan | {"session": f"read {session + 1}", "rater": reader} | read)
    write(folder / "reads.csv", reads)
    write(folder / "gold.csv", gold)
    codebook = [
        ("size_mm", "", "The longest diameter, in millimetres.", "interval"),
        ("grade", "", "From 1, surely harmless, to 5, surely not.", "ordinal"),
        ("trial", "include", "The patient can enter the trial.", "nominal"),
        ("trial", "exclude", "The patient cannot.", "nominal"),
    ]
    write(
        folder / "codebook.csv",
        [dict(zip(("item", "label", "definition", "level"), row, strict=True)) for row in codebook],
    )


def write_interviews(folder: Path, rng: random.Random) -> None:
    """Each coder may miss a passage, give it a neighbouring code, or run it on into the next sentence."""
    texts, passages, codes = [], [], list(THEMES)
    for number in range(1, 25):
        document, text = f"interview {number:02}", ""
        for code in rng.choices(codes, k=rng.randint(5, 9)):
            is_vague = rng.random() < THEMES[code].vagueness
            start = len(text)
            text += rng.choice(THEMES[code].vague if is_vague else THEMES[code].plain)
            end = len(text)
            text += f" {rng.choice(SMALL_TALK)}\n"
            for coder in ("coder_a", "coder_b", "coder_c"):
                if rng.random() > (0.35 if is_vague else 0.05):
                    own = rng.choice(codes) if rng.random() < (0.3 if is_vague else 0.04) else code
                    past = len(text) - 1 if rng.random() < 0.2 else end
                    passages.append({"document": document, "coder": coder, "start": start, "end": past, "code": own})
        texts.append({"document": document, "text": text.strip()})
    write(folder / "passages.csv", passages)
    write(folder / "texts.csv", texts)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    write_themes(target / "themes", random.Random(1))
    write_rubric(target / "rubric", random.Random(2))
    write_readers(target / "readers", random.Random(3))
    write_interviews(target / "interviews", random.Random(4))
