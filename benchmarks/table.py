"""What `bench compare` prints: each of Pintail's figures, the peers' beside it, and its targets."""

from __future__ import annotations

import statistics
from dataclasses import dataclass, field

Reports = dict[str, list[dict]]  # by system, one for each round


@dataclass(frozen=True)
class Source:
    """A figure of one system's reports."""

    label: str
    system: str
    key: str

    def needs(self) -> str:
        return self.key.partition("_")[0]

    def values(self, reports: Reports) -> list[float]:
        return [report[self.key] for report in reports.get(self.system, []) if self.key in report]


@dataclass(frozen=True)
class Line:
    """`times` says how many times better than a peer Pintail is to be, and `most` what it is to stay within."""

    title: str
    unit: str
    key: str
    peers: list[Source] = field(default_factory=list)
    times: dict[str, float] = field(default_factory=dict)
    most: float | None = None

    def sources(self) -> list[Source]:
        return [Source("Pintail", "pintail", self.key), *self.peers]

    def judge(self, reports: Reports) -> dict:
        values = {source.label: each for source in self.sources() if (each := source.values(reports))}
        medians = {label: statistics.median(each) for label, each in values.items()}
        ours = medians.get("Pintail")
        ratios = {label: ours / median if self.unit == "/s" else median / ours
                  for label, median in medians.items() if ours and median and label != "Pintail"}
        targets = [{"target": f"{times:g}× {label}", "met": ratios[label] >= times if label in ratios else None}
                   for label, times in self.times.items()]
        if self.most is not None:
            targets.append({"target": f"{number(self.most)}{self.unit}", "met": None if ours is None else ours <= self.most})
        return {"title": self.title.format_map(Sizes(reports)), "unit": self.unit.strip(), "values": values,
                "medians": medians, "ratios": ratios, "targets": targets}


class Sizes(dict):
    """Pintail's sizes, for the titles."""

    def __init__(self, reports: Reports) -> None:
        super().__init__({key: f"{value:,} " for report in reports.get("pintail", []) for key, value in report.items()
                          if isinstance(value, int)})

    def __missing__(self, key: str) -> str:
        return ""


def each(key: str, *systems: str) -> list[Source]:
    labels = {"slurm": "Slurm", "htcondor": "HTCondor"}
    return [Source(labels.get(system, system), system, key) for system in systems]


QUEUES = ("slurm", "htcondor")
ALL = (*QUEUES, "parallel", "xargs")
SRUN = Source("srun", "slurm", "w1_srun_wall_ms")

ROWS: dict[str, list[Line]] = {
    "job": [Line("{w2_tasks}trivial commands as one job", "/s", "w2_tasks_per_s", each("w2_tasks_per_s", *ALL),
                 {"Slurm": 10, "xargs": 0.6})],
    "stream": [Line("{w5_items}items through `--stream -- cat`", "/s", "w5_items_per_s",
                    each("w2_tasks_per_s", "xargs"), {"xargs": 15})],
    "rest": [Line("One command over REST, request to its end", " ms", "w1_rest_wall_ms", [SRUN], {"srun": 1}),
             Line("The same, as a new head's first work", " ms", "w1_first_rest_wall_ms", [SRUN])],
    "run": [Line("`ducc run`, whole process", " ms", "w1_cli_wall_ms",
                 [Source("sbatch's start", "slurm", "w1_sbatch_start_ms"), SRUN,
                  *each("w1_cli_wall_ms", "htcondor", "parallel", "xargs")], {"sbatch's start": 1}, most=250)],
    "reservations": [
        Line("{w3_jobs}separate reservations, accepted", "/s", "w3_submissions_per_s",
             each("w3_submissions_per_s", *QUEUES), {"Slurm": 10}),
        Line("{w3_jobs}separate reservations, drained", "/s", "w3_jobs_per_s", each("w3_jobs_per_s", *QUEUES),
             {"Slurm": 2})],
    "first-item": [Line("Submit to first item of a job", " ms", "w6_first_item_ms", each("w6_first_item_ms", *QUEUES),
                        most=1500)],
    "idle": [
        Line("Start of a new cluster", " s", "w4_start_s", each("w4_start_s", *QUEUES), most=5),
        Line("Idle head, resident", " MB", "w4_head_rss_mib", most=300),
        Line("Idle agent, resident", " MB", "w4_agent_rss_mib", most=80),
        Line("Idle head, share of a core", "%", "w4_head_cpu_percent", most=1),
        Line("Idle agent, share of a core", "%", "w4_agent_cpu_percent", most=1),
        Line("All idle processes, PSS", " MB", "w4_idle_pss_mib", each("w4_idle_pss_mib", *QUEUES))],
}


def workloads_for(system: str, rows: list[str]) -> list[str]:
    return sorted({source.needs() for row in rows for line in ROWS[row] for source in line.sources()
                   if source.system == system})


def judge(rows: list[str], reports: Reports) -> list[dict]:
    return [{"row": row, **line.judge(reports)} for row in rows for line in ROWS[row]]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 10 else f"{value:.2g}"


def markdown(lines: list[dict]) -> str:
    verdicts = {True: "met", False: "**missed**", None: "not measured"}
    text = ["| Work | Pintail | Peers, and how many times better Pintail is | Target |", "|---|--:|---|---|"]
    for line in lines:
        unit = line["unit"] if line["unit"] in ("/s", "%") else " " + line["unit"]
        ours = line["values"].get("Pintail", [])
        figure = number(line["medians"]["Pintail"]) + unit if ours else ""
        spread = f" ({number(min(ours))}-{number(max(ours))})" if len(ours) > 1 else ""
        peers = [f"{label} {number(median)}{unit}" + (f" ({number(line['ratios'][label])}×)" if label in line["ratios"] else "")
                 for label, median in line["medians"].items() if label != "Pintail"]
        targets = [f"{target['target']}: {verdicts[target['met']]}" for target in line["targets"]]
        text.append(f"| {line['title'][0].upper()}{line['title'][1:]} | {figure}{spread} | {', '.join(peers)} | {'; '.join(targets)} |")
    return "\n".join(text)
