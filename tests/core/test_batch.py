import os

from irispad.core import batch


def test_workers_keep_the_order(monkeypatch):
    monkeypatch.setattr(batch, "_TRIAL_SECONDS", 1e-9)
    outcomes = list(batch.run_batch(lambda item: (item, os.getpid()), range(500), 500, jobs=2))
    assert [item for item, _ in outcomes] == list(range(500))
    assert {process for _, process in outcomes} - {os.getpid()}


def test_items_are_taken_only_as_needed():
    items = iter(range(10**9))
    assert next(batch.run_batch(str, items, 10**9, jobs=1)) == "0"
    assert next(items) == 1
