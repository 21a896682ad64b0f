"""Prints an incident file of simulated traffic about victims and triage.

    python corpus/simulation/simulate.py english --seed 1 > simulated.incident

The count follows from the simulated people, so its labels are right by construction. The words
come from `english.toml`, `german.toml` and `stories/`.
"""

import argparse
import random
from collections.abc import Callable

from casualties import Casualties
from radio import Radio
from storytelling import Stories
from triage import Triage

_SHARES: dict[Callable[[Radio], Stories | Triage | Casualties], float] = {
    Stories: 0.82,
    Triage: 0.1,
    Casualties: 0.08,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulates traffic about victims and triage.")
    parser.add_argument("language", choices=("english", "german"))
    parser.add_argument("--transmissions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    radio = Radio(options.language, rng)
    while radio.transmissions < options.transmissions:
        radio.begin_incident()
        scene = rng.choices(list(_SHARES), list(_SHARES.values()))[0](radio)
        for _ in range(rng.choice((2, 3, 5, 8, 12, 16))):
            moves = scene.moves()
            rng.choices(list(moves), list(moves.values()))[0]()
    print(*radio.lines, sep="\n")


if __name__ == "__main__":
    main()
