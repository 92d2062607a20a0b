"""What the reading did to the records, for a methods paragraph. Its notes are the one record."""

import re
from collections.abc import Sequence

# The openings of the notes that change what was counted, and how a paper would put them.
STEPS = {
    r"Read as .*?, ([\d,]+(?: to [\d,]+)?) rows?:.*": r"We read \1 records.",
    r"Set aside ": "We set aside ",
    r"Records of a species(.*) of the last count once: (.*) make ": (
        r"Records of a species\1 of the last were counted once, so that \2 made "
    ),
    r"The deployments give ": "The deployments gave ",
    r"(.* of those ran for only part of the \w+), and count": r"\1, and were counted whole",
    r"Left out (.* on which a station had a problem)": r"We left out \1",
    r"(All the finds at .*) are outside": r"\1 were outside",
    r"For (.*) with no start or no end, took": r"For \1 with no start or no end, we took",
    r"Then took ": "We then took ",
}
ADVICE = re.compile(r" \([^()]*`[^`]*`\)| To [^`]*`[^`]*`\.")


def of_reading(notes: Sequence[str]) -> str:
    """Empty where every record was counted as it stood."""
    said = []
    for note in notes:
        for opening, worded in STEPS.items():
            # Among several files, a note may begin with the names of those that it concerns.
            if found := re.search(f"(?:^|(?<=: )){opening}", note):
                told = note[: found.start()] + found.expand(worded) + note[found.end() :]
                said.append(ADVICE.sub("", told))
                break
    changed = any("We read " not in sentence for sentence in said)
    return "".join(f" {sentence}" for sentence in said) * changed
