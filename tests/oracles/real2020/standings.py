"""Orders the entrants by the rules page, from the evaluator's totals."""

from entrants import Run

FINALISTS, FINAL_SUBMISSIONS = 10, 3
Scored = list[tuple[Run, float]]


def eligible(run: Run) -> bool:
    declares = run.declares
    return declares.get("open_source", True) and not (declares.get("baseline") or run.breaks_a_rule)


def order(scored: Scored) -> list[dict[str, object]]:
    """Each entrant's best run, best first."""
    best = {}
    for run, total in sorted(scored, key=lambda pair: -pair[1]):
        best.setdefault(run.entrant, {"entrant": run.entrant, "run": run.folder, "score": total})
    return list(best.values())


def standings(scored: Scored) -> dict[str, object]:
    scored = [(run, total) for run, total in scored if eligible(run)]
    round_2 = order([(run, total) for run, total in scored if run.round == 2])
    counted = []
    for place in round_2[:FINALISTS]:
        own = [p for p in scored if (p[0].round, p[0].entrant) == ("final", place["entrant"])]
        counted += sorted(own, key=lambda pair: pair[0].submission)[:FINAL_SUBMISSIONS]
    return {"round_2_order": round_2, "final_order": order(counted)}
