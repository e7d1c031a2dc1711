"""Writes a starting corpus for each fuzz target from the cases in fixtures/ and the benchmark's answer."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
# The cases have no algebra, logic or code.
THOUGHTS: list[str] = [
    "(x + 1)^2 - 2(x - 3)/4 = x^2 + 1",
    "(6x^2 + 3x)/(3x) * y^0\nLet f(x) = x sin(2x). Then f'(x) = 2cos(2x), and d/dx e^x = e^x.",
    "Solve 2x + 6 = 14, so 2x = 8, so x = 5.",
    "If it rains, the road is wet. The road is wet. Therefore it rains.",
    "Well, basically, it loops:\n```c\nwhile (true) { a[i] = f('('); }\n```\n| a | b |\n|---|---|\n| 1 | 2 |",
]


def prose(value: object) -> Iterator[str]:
    """Every sentence in a case's arguments. A list of them, such as a flow's steps, is one text."""
    if isinstance(value, str) and " " in value:
        yield value
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield from prose("\n".join(value))
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from prose(item)


def write(target: str, text: str) -> None:
    data = text.encode(errors="replace")
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def main() -> None:
    # The cases are a few sentences each, and the fuzzer is slow to grow past its longest seed.
    write("prose", (HERE.parents[1] / "benchmark" / "answer.md").read_text(encoding="utf-8"))
    for file in sorted((HERE.parents[1] / "fixtures" / "traps").glob("*.jsonl")):
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            write("prose", f"{case['question']}\n{case['right']}")
    for text in THOUGHTS:
        write("prose", text)
    for file in sorted((HERE.parents[1] / "fixtures" / "cases").rglob("*.jsonl")):
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            tool, arguments = case["tool"], case["arguments"]
            write("input", f"{tool}\n{json.dumps(arguments)}")
            params = {"name": tool, "arguments": arguments}
            write("framing", json.dumps({"method": "tools/call", "params": params, "jsonrpc": "2.0", "id": 1}) + "\n")
            for text in prose(arguments):
                write("prose", text)
                for line in text.splitlines():
                    if "=" in line:
                        write("expression", line.rpartition("=")[0])
            if isinstance(arguments, dict) and "expression" in arguments:
                write("expression", str(arguments["expression"]))


if __name__ == "__main__":
    main()
