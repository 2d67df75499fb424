"""A worker process. It reads a recipe and then orders; None tells it to hurry."""

import os
import pickle
import queue
import sys
import threading

from everyway.search.schedule import Order
from everyway.support.cancelling import Deadline


def main() -> None:
    orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
    hurry = Deadline()

    def listen() -> None:
        try:
            while True:
                if order := pickle.load(sys.stdin.buffer):
                    orders.put(order)
                else:
                    hurry.cancel("closed")
        finally:
            os._exit(0)  # the parent has gone

    try:
        recipe = pickle.load(sys.stdin.buffer)
        threading.Thread(target=listen, daemon=True).start()
        engine = recipe.engine()
        while True:
            order = orders.get()
            try:
                result = engine.run(order.task, Deadline(order.seconds, hurry), order.capacity)
            except Exception as error:
                result = error
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    main()
