"""What a workload has to reach."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from .timing import OURS, Timing


@dataclass(frozen=True)
class Measured:
    timings: Mapping[str, Timing]
    sizes: Mapping[str, int]
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Target:
    text: str
    needs: tuple[str, ...]  # rivals
    holds: Callable[[Measured], bool]

    def verdict(self, measured: Measured) -> str:
        if any(rival not in measured.timings for rival in self.needs):
            return f"{self.text}: not timed"
        return f"{self.text}: {'met' if self.holds(measured) else '**missed**'}"


def faster(factor: float, rival: str) -> Target:
    return Target(
        f"{factor:g}x {rival}", (rival,), lambda m: m.timings[OURS].wall * factor <= m.timings[rival].wall
    )


def within(factor: float, rival: str) -> Target:
    return Target(f"at most {factor:g} times {rival}", (rival,), faster(1 / factor, rival).holds)


def cpu_within(factor: float, rival: str) -> Target:
    return Target(
        f"at most {factor:g} times the CPU of {rival}",
        (rival,),
        lambda m: m.timings[OURS].cpu <= factor * m.timings[rival].cpu,
    )


def no_slower(rival: str) -> Target:
    return Target(f"no slower than {rival}", (rival,), faster(1, rival).holds)


def either(one: Target, other: Target) -> Target:
    return Target(
        f"{one.text}, or {other.text}", one.needs + other.needs, lambda m: one.holds(m) or other.holds(m)
    )


def rss_under(megabytes: int) -> Target:
    return Target(f"RSS under {megabytes} MB", (), lambda m: m.timings[OURS].rss <= megabytes)


def same_rss(rival: str) -> Target:
    return Target(
        "the same RSS, within 10%", (rival,), lambda m: m.timings[OURS].rss <= 1.1 * m.timings[rival].rss
    )


def no_larger(ours: str, other: str) -> Target:
    return Target(f"{ours} no larger than {other}", (), lambda m: m.sizes[ours] <= m.sizes[other])


def at_most(limit: int, count: str) -> Target:
    return Target(f"at most {limit:,} {count}", (), lambda m: m.counts[count] <= limit)
