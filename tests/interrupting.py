"""Interrupt a job again and again, in a process of its own, and print what came of it as JSON.

The arguments are the job's name, how often to interrupt it, and the longest delay before each signal.
"""

import json
import signal
import sys
import time
from collections import Counter

import numpy as np

import maxwidth as mw

rng = np.random.default_rng(0)
Y = rng.random(300_000) < 0.5
X = rng.normal(size=len(Y)) + Y
MANY = np.tile(X, 20) + rng.random(20 * len(X)), np.tile(Y, 20)


def every_learner():
    mw.fit(X, Y).rule.predict(MANY[0][:600_000])
    x, y = X[:200], Y[:200]
    mw.fit(x, y, margin=0.1, max_cuts=4)
    mw.fit(x, y, method="max-width")
    mw.fit(x, y, method="min-bound", domain=(-9, 9))
    mw.certify(mw.Rule([0.5], False), x, y, margin=0.1)
    mw.stability(x, y, repeats=20)


JOBS = {
    "every learner": every_learner,
    "many cuts": lambda: mw.fit(X, Y, max_cuts=10_000),
    "many cuts on single values": lambda: mw.fit(
        X[:130_000], Y[:130_000], method="min-error", max_cuts=10_000
    ),
    "many weights": lambda: mw.fit(*MANY, sample_weight=np.abs(MANY[0])),
}


def time_out(*_):
    raise TimeoutError


def main(job, times, longest):
    mw.fit, mw.certify, mw.stability  # noqa: B018  (Python's own imports are not under test)
    endings, slowest = Counter(), 0.0
    for turn, delay in enumerate(rng.uniform(longest / 20, longest, times)):
        if turn == 10 and job is every_learner:  # so far the signals fell while kernels were being loaded
            job()
        signal.signal(signal.SIGALRM, time_out if turn % 2 else signal.default_int_handler)
        due = time.perf_counter() + delay
        try:
            signal.setitimer(signal.ITIMER_REAL, delay)
            while time.perf_counter() < due + 60:
                job()
            endings["lost"] += 1
        except BaseException as error:
            endings[type(error).__name__] += 1
        slowest = max(slowest, time.perf_counter() - due)
    print(json.dumps({"endings": endings, "slowest": slowest, "rule": mw.fit(X, Y).rule.to_dict()}))


if __name__ == "__main__":
    main(JOBS[sys.argv[1]], int(sys.argv[2]), float(sys.argv[3]))
