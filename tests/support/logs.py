"""Small logs for the analysis, brought in as a user's would be."""

import csv

import numpy as np

from shannon_lab import analyze, import_log
from shannon_lab.simulation.trials import play_trial

TEXT = "the quick brown fox jumps over the lazy dog and runs away " * 40


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def import_rows(db, rows, texts=None, **options):
    passages = [{"passage": name, "text": text} for name, text in (texts or {"p": TEXT}).items()]
    folder = db.path.parent
    return import_log(
        db, write_csv(folder / "log.csv", rows), write_csv(folder / "texts.csv", passages), **options
    )


def column(name, values, subject="a", start=0, **more):
    """One row a position, with `values` in the column `name`."""
    common = {"subject": subject, "passage": "p", **more}
    return [{**common, "position": start + at, name: value} for at, value in enumerate(values)]


def only_condition(db, **options):
    [condition] = analyze(db, **{"models": ()} | options).conditions
    return condition


def trial_rows(trial, seed):
    """A simulated trial as the rows and texts of a log."""
    condition = play_trial(trial, np.random.default_rng(seed)).condition
    rows, moves = [], condition.responses[["session", "position", "symbol", "amount", "rt_ms"]]
    for session, position, symbol, amount, rt_ms in moves.tolist():
        record = condition.sessions[session]
        move = {"symbol": chr(symbol).replace(" ", "_")} if symbol else {"rank": int(amount)}
        move |= {"stake": amount} if trial.game == "wager" else {}
        rows.append(
            {
                "subject": record.subject.name,
                "passage": record.task.passage.name,
                "position": position,
                "game": condition.rules.game,
                "direction": condition.rules.direction,
                **({"probability": amount} if trial.game == "gamble" else move | {"rt_ms": rt_ms}),
            }
        )
    return rows, {passage.name: passage.text for passage in condition.passages}
