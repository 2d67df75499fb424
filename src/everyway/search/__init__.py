"""Runs a search under the user's options, and reports the result.

This folder is also called the *driver*, since it drives the back ends. Start at search.py, whose
iterator runs the puzzle's `Method`. The usual method is in model_search.py. It has a back end plan
the search, has execution.py and schedule.py run the plan's tasks, and has decoding.py turn what
they find into solutions. backends/plan.py defines plans, parts, cases and tasks.
"""
