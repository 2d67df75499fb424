#!/usr/bin/env python3
"""Run the tests, after setting up what they need. Arguments go to pytest."""

import sys

from _setup import ROOT, become, environment

become(
    [
        environment("dev"),
        "-m",
        "pytest",
        "--rootdir",
        ROOT,
        *(sys.argv[1:] or ["-n", "auto", "--dist", "worksteal", ROOT / "tests"]),
    ]
)
