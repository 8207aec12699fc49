"""What `bench compare` prints: each of Pintail's figures, the peers' beside it, and its target."""

from __future__ import annotations

import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import TypedDict

from workloads import Figures

Reports = dict[str, dict[str, list[Figures]]]  # by system and workload, one for each round


@dataclass(frozen=True)
class Source:
    """One figure of one system."""

    label: str
    system: str
    workload: str
    key: str

    def values(self, reports: Reports) -> list[float]:
        return [figures[self.key] for figures in reports.get(self.system, {}).get(self.workload, [])]


@dataclass(frozen=True)
class Target:
    """A bound on Pintail's figure, or on its ratio to the peer `of`. It is a lower one for a rate, and else an upper one."""

    bound: float
    of: str | None = None


class Verdict(TypedDict):
    row: str
    title: str
    unit: str
    values: dict[str, list[float]]
    medians: dict[str, float]
    ratios: dict[str, float]  # Pintail's median over each peer's
    target: str | None
    ratio: float | None  # Pintail's median over the target's peer, or else over its bound
    met: bool | None


@dataclass(frozen=True)
class Line:
    """The title may name figures of the workload, such as its size."""

    title: str
    workload: str
    key: str
    unit: str
    target: Target | None = None
    peers: tuple[Source, ...] = ()

    def sources(self) -> list[Source]:
        return [Source("Pintail", "pintail", self.workload, self.key), *self.peers]

    def judge(self, row: str, reports: Reports) -> Verdict:
        values = {source.label: each for source in self.sources() if (each := source.values(reports))}
        medians = {label: statistics.median(each) for label, each in values.items()}
        ours = medians.get("Pintail")
        ratios = {label: ours / median for label, median in medians.items() if ours is not None and median and label != "Pintail"}
        rounds = reports.get("pintail", {}).get(self.workload) or [{}]
        title = self.title.format_map(defaultdict(lambda: "N", {key: f"{value:,.0f}" for key, value in rounds[0].items()}))
        verdict = Verdict(row=row, title=title, unit=self.unit.strip(), values=values, medians=medians, ratios=ratios,
                          target=None, ratio=None, met=None)
        if self.target:
            bound, peer, is_rate = self.target.bound, self.target.of, self.unit == "/s"
            verdict["target"] = ("≥ " if is_rate else "≤ ") + (f"{bound:.3g}× {peer}" if peer else f"{bound:,g}{self.unit}")
            bounded = ratios.get(peer) if peer else ours
            if bounded is not None:
                verdict["ratio"] = bounded if peer else bounded / bound
                verdict["met"] = bounded >= bound if is_rate else bounded <= bound
        return verdict


def each(workload: str, key: str, *labels: str) -> tuple[Source, ...]:
    return tuple(Source(label, label.lower(), workload, key) for label in labels)


def own(label: str, workload: str, key: str) -> tuple[Source]:
    return (Source(label, "pintail", workload, key),)


QUEUES = ("Slurm", "HTCondor")
XARGS = each("job", "per_s", "xargs")
XARGS_32 = each("job-32", "per_s", "xargs")
SRUN = (Source("srun", "slurm", "command", "ms"),)
COMMAND_GROWTH = "The same: growth of all Pintail's processes"
COMMAND_PEAK = "The same: the command's own peak memory"

ROWS: dict[str, list[Line]] = {
    "job": [
        Line("{tasks} trivial commands, 8 slots, as a new cluster's first work", "job", "first_per_s", "/s",
             Target(0.85, "xargs"), XARGS),
        Line("The same job again, with the runner up", "job", "per_s", "/s", Target(0.85, "xargs"),
             each("job", "per_s", "xargs", "Ray", "Dask", "parallel", *QUEUES))],
    "job-32": [
        Line("{tasks} trivial commands, 32 slots, as a new cluster's first work", "job-32", "first_per_s", "/s",
             Target(0.8, "xargs"), XARGS_32),
        Line("The same job again, with the runner up", "job-32", "per_s", "/s", Target(0.8, "xargs"), XARGS_32)],
    "sleep": [Line("32 items of `sleep {sleep_s}` on 32 slots, with the runner up", "sleep", "s", " s", Target(10.7))],
    "memory": [Line("Pintail's own memory for each busy slot, from 1 to {busy}", "sleep", "slot_mib", " MB", Target(2))],
    "small-job": [
        Line("A job of three items, `submit --wait`, warm", "small-jobs", "cli_ms", " ms", Target(1.5, "`ducc info`"),
             own("`ducc info`", "small-jobs", "info_ms")),
        Line("The same, as a new cluster's first work", "small-jobs", "first_ms", " ms"),
        Line("The same over REST, warm", "small-jobs", "rest_ms", " ms", Target(50))],
    "many-jobs": [Line("{jobs} jobs of three items, warm", "small-jobs", "per_s", "/s", Target(50))],
    "reservations": [
        Line("{jobs} separate reservations, drained, warm", "reservations", "drained_per_s", "/s", Target(5, "Slurm"),
             each("reservations", "drained_per_s", *QUEUES, "Ray", "Dask")),
        Line("The same, accepted", "reservations", "accepted_per_s", "/s", Target(15, "Slurm"),
             each("reservations", "accepted_per_s", *QUEUES))],
    "rest": [
        Line("One command over REST: a new head's very first", "command", "very_first_ms", " ms", None, SRUN),
        Line("The same: median of a new head's first {first_samples}", "command", "first_ms", " ms", Target(1, "srun"), SRUN),
        Line("The same, warm", "command", "ms", " ms", Target(1 / 3, "srun"), SRUN + each("command", "ms", "Ray", "Dask"))],
    "run": [Line("`ducc run`, whole process, warm", "command", "cli_ms", " ms", Target(250),
                 SRUN + each("command", "ms", "HTCondor", "parallel", "xargs"))],
    "stream": [Line("{items} items through `--stream -- cat`, with the runner up", "stream", "per_s", "/s",
                    Target(50, "xargs"), XARGS)],
    "results": [
        Line("`ducc results --json` of {items} items", "stream", "results_s", " s", Target(3)),
        Line(COMMAND_GROWTH, "stream", "results_growth_mib", " MB", Target(150)),
        Line(COMMAND_PEAK, "stream", "results_command_mib", " MB", Target(150))],
    "retry": [
        Line("`ducc retry` of {failed} in {items} items: CPU", "retry", "cpu_s", " s", Target(0.1, "first run"),
             own("first run", "retry", "first_cpu_s")),
        Line("The same: disk", "retry", "disk_mib", " MB", Target(0.1, "first run"), own("first run", "retry", "first_disk_mib"))],
    "pipe": [
        Line("{megabytes} MB through `ducc run -- cat`: CPU", "pipe", "cpu_s", " s", Target(3)),
        Line(COMMAND_GROWTH, "pipe", "growth_mib", " MB", Target(150)),
        Line(COMMAND_PEAK, "pipe", "command_mib", " MB", Target(150))],
    "scale": [
        Line("{nodes} nodes: placements", "scale", "placements_per_second", "/s", Target(4000)),
        Line("The same: status request, p99", "scale", "status_p99_ms", " ms", Target(100)),
        Line("The same: all nodes back after a restart", "scale", "all_back_seconds", " s", Target(30))],
    "idle": [
        Line("Idle head, share of a core", "idle", "head_cpu_percent", "%", Target(0.5)),
        Line("Idle agent, share of a core", "idle", "agent_cpu_percent", "%", Target(1)),
        Line("Idle head, resident", "idle", "head_rss_mib", " MB", Target(300)),
        Line("Idle agent, resident", "idle", "agent_rss_mib", " MB", Target(80)),
        Line("All idle processes, PSS", "idle", "pss_mib", " MB", None, each("idle", "pss_mib", *QUEUES)),
        Line("Start of a new cluster", "idle", "start_s", " s", Target(5), each("idle", "start_s", *QUEUES))],
}


def workloads_for(system: str, rows: list[str]) -> set[str]:
    return {source.workload for row in rows for line in ROWS[row] for source in line.sources() if source.system == system}


def judge(rows: list[str], reports: Reports) -> list[Verdict]:
    return [line.judge(row, reports) for row in rows for line in ROWS[row]]


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def markdown(verdicts: list[Verdict]) -> str:
    words = {True: "met", False: "**missed**", None: "not measured"}
    text = ["| Work | Pintail | Peers (Pintail's figure over theirs) | Target | Ratio | |", "|---|--:|---|---|--:|---|"]
    for line in verdicts:
        unit = line["unit"] if line["unit"] in ("/s", "%") else " " + line["unit"]
        ours = line["values"].get("Pintail", [])
        figure = number(line["medians"]["Pintail"]) + unit if ours else ""
        spread = f" ({number(min(ours))}-{number(max(ours))})" if len(ours) > 1 else ""
        peers = [f"{label} {number(median)}{unit}" + (f" ({number(line['ratios'][label])}×)" if label in line["ratios"] else "")
                 for label, median in line["medians"].items() if label != "Pintail"]
        cells = [line["title"], figure + spread, ", ".join(peers), line["target"] or "",
                 "" if line["ratio"] is None else number(line["ratio"]) + "×", words[line["met"]] if line["target"] else ""]
        text.append(f"| {' | '.join(cells)} |")
    return "\n".join(text)
