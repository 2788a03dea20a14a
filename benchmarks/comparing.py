"""Runs jobs beside their peers, or under the profiler, and prints the outcome."""

import cProfile
import pstats
from collections.abc import Sequence

from . import markdown
from .timing import WARM_UP_FACES, Job, Way, time_once

_GOAL_FACES = 1_000_000
_PROFILE_ENTRIES = {"cumulative": 25, "tottime": 12}


def compare(title: str, jobs: Sequence[Job], faces: int, repeats: int) -> bool:
    """Print a table, and return whether ours did every job."""
    columns = "job", "ours, ms:", "fastest peer", "its ms:", "ratio:", "goal:", "other peers, ms"
    markdown.heading(f"{title}, {faces:,} faces", *columns)
    outcomes = [_compare_job(job, faces, repeats) for job in jobs]
    return all(outcomes)


def profile(jobs: Sequence[Job], faces: int) -> bool:
    for job in jobs:
        profiler = cProfile.Profile()
        time_once(job, job.ours, WARM_UP_FACES)
        seconds = time_once(job, job.ours, faces, check=True, watcher=profiler)
        print(f"\n## {job.name}, {faces:,} faces: {markdown.milliseconds(seconds)} ms\n\n```")
        for order, count in _PROFILE_ENTRIES.items():
            pstats.Stats(profiler).strip_dirs().sort_stats(order).print_stats(count)
        print("```", flush=True)
    return True


def _compare_job(job: Job, faces: int, repeats: int) -> bool:
    peers = [peer for peer in job.peers if peer.available]
    left_out = [f"{peer.name} not run, as it takes minutes" for peer in peers if faces > peer.most_faces]
    best, failures = _race(job, [job.ours, *(peer for peer in peers if faces <= peer.most_faces)], faces, repeats)
    ours = best.pop(job.ours, None)
    ranked = sorted(best, key=best.__getitem__)
    fastest = ["", "", ""]
    if ranked:
        seconds = best[ranked[0]]
        fastest = [ranked[0].name, markdown.milliseconds(seconds), markdown.times(seconds / ours) if ours else ""]
    others = [f"{peer.name} {markdown.milliseconds(best[peer])}" for peer in ranked[1:]]
    goal = f"{job.goal:g}x" if job.goal and faces >= _GOAL_FACES else ""
    our_time = markdown.milliseconds(ours) if ours else "FAILED"
    markdown.row(job.name, our_time, *fastest, goal, "; ".join(others + left_out + failures))
    return ours is not None


def _race(job: Job, ways: list[Way], faces: int, repeats: int) -> tuple[dict[Way, float], list[str]]:
    """Each way's best time, and why the others have none. They take turns, so a busy spell slows all alike."""
    runs: dict[Way, list[float]] = {way: [] for way in ways}
    failures = []
    for turn in range(repeats):
        for way in list(runs):
            try:
                if not turn:  # Lazy imports are no part of the job.
                    time_once(job, way, WARM_UP_FACES)
                runs[way].append(time_once(job, way, faces, check=way is job.ours and not turn))
            except Exception as error:
                reason = str(error).strip().splitlines() or [type(error).__name__]
                failures.append(f"{way.name} failed: {reason[-1]}")
                del runs[way]
    return {way: min(seconds) for way, seconds in runs.items()}, failures
