"""The process that does slow work, and when it gives its memory back."""

import os
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

from shannon_lab.errors import LabError
from shannon_lab.games.moves import Move
from shannon_lab.models.lexicon import lexicon_for
from shannon_lab.models.registry import check_model_name
from shannon_lab.runtime import feedback
from shannon_lab.runtime.worker import Worker, WorkerStoppedError
from shannon_lab.text.alphabet import Alphabet
from tests.support.playing import new_game, play


def test_errors_come_back_and_a_dead_process_is_replaced(tmp_path, monkeypatch):
    worker = Worker()
    with pytest.raises(LabError, match="no model 'nonesuch'"):
        worker.submit(check_model_name, "nonesuch").result()
    with pytest.raises(WorkerStoppedError):
        worker.submit(os._exit, 1).result()
    monkeypatch.chdir(tmp_path)
    assert worker.submit(Path.cwd).result() == tmp_path


def ask_for_a_word_list():
    with pytest.raises(LabError):
        lexicon_for(Alphabet("tiny", "xx", "ab "))
    return os.getpid()


def test_a_process_that_is_kept_busy_still_lets_go_of_its_word_list():
    worker = Worker(linger_s=0.3)
    holder, deadline = worker.submit(ask_for_a_word_list).result(), time.monotonic() + 60
    while worker.submit(os.getpid).result() == holder:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_feedback_comes_back_after_its_process_died(monkeypatch):
    game = new_game("The cat sat.", "once")
    task = replace(game.task, rules=replace(game.task.rules, feedback="ppm"))
    play(game, Move.guess("t"))

    def settled():
        ready = threading.Event()
        feedback.when_ready(task, ready.set)
        assert ready.wait(60)
        return feedback.feedback_for(task, game.view())

    with monkeypatch.context() as patch:
        patch.setattr(feedback, "_scores", sys.exit)
        assert "stopped" in settled().problem
    assert [mark.symbol for mark in settled().marks] == ["t"]
