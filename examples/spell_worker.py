#!/usr/bin/env python3
"""A stream worker that corrects spelling: it learns a vocabulary once, and then serves items.

    spell_worker.py [TEXT_FILE...]

The vocabulary comes from the given files, or else from the sources of Python's own library.
Each item is a line of text, and its output is {"corrected": TEXT, "changes": {WRONG: RIGHT}}.
"""

import json
import re
import string
import sys
import sysconfig
from collections import Counter
from pathlib import Path

WORD = re.compile(r"[^\W\d_]+")


def learn(paths: list[Path]) -> Counter[str]:
    """The slow part, which stands where a real worker would load its model."""
    counts: Counter[str] = Counter()
    for path in paths:
        counts.update(WORD.findall(path.read_text(encoding="utf-8", errors="replace").lower()))
    return counts


def one_slip_away(word: str) -> set[str]:
    """The words that differ by one letter dropped, added or changed, or by two letters swapped."""
    found = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found.add(head + tail[1:])
        found.add(head + tail[1:2] + tail[:1] + tail[2:])
        for letter in string.ascii_lowercase:
            found.update((head + letter + tail, head + letter + tail[1:]))
    return found


def correct(word: str, vocabulary: Counter[str]) -> str:
    """Leaves names alone: only words in lower case are corrected."""
    if word in vocabulary or not word.islower():
        return word
    known = sorted(one_slip_away(word) & vocabulary.keys())
    return max(known, key=vocabulary.__getitem__, default=word)


def serve(request: dict, vocabulary: Counter[str]) -> dict:
    """An answer with "error" fails its item, and the worker goes on."""
    text = request["item"]
    fixes = {word: correct(word, vocabulary) for word in WORD.findall(text)}
    if not fixes:
        return {"index": request["index"], "error": "the item has no words"}
    output = {
        "corrected": WORD.sub(lambda match: fixes[match.group()], text),
        "changes": {wrong: right for wrong, right in fixes.items() if wrong != right},
    }
    return {"index": request["index"], "output": output}


def send(message: dict) -> None:
    print(json.dumps(message), flush=True)


def load(names: list[str]) -> Counter[str]:
    paths = [Path(name) for name in names] or sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    try:
        vocabulary = learn(paths)
    except OSError as problem:
        sys.exit(f"cannot read {problem.filename}: {problem.strerror}")
    print(f"learned {len(vocabulary)} words from {len(paths)} files", file=sys.stderr)
    return vocabulary


def main() -> None:
    vocabulary = load(sys.argv[1:])
    send({"ready": True})

    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "items" in request:
            send({"results": [serve(item, vocabulary) for item in request["items"]]})
        else:
            send(serve(request, vocabulary))


if __name__ == "__main__":
    main()
