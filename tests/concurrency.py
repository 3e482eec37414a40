from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from evenhand.core.errors import Refusal


def at_once(*calls):
    """Start each call on its own connection at the same moment. Refusals come back as results."""
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            return call()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
