"""Cases on a Dask cluster, whose workers have curvecast and see the same files under the same paths."""

from collections.abc import Generator, Sequence
from uuid import uuid4

from curvecast.batch.case import Outcome, run_case
from curvecast.batch.options import Options
from curvecast.errors import InputError
from curvecast.files.case_lists.entries import CaseEntry


def on_cluster(entries: Sequence[CaseEntry], options: Options, address: str) -> Generator[tuple[CaseEntry, Outcome]]:
    """Each case as it ends. Raises `InputError` if the scheduler cannot be used."""
    try:
        from distributed import Client, as_completed
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'curvecast[dask]'") from None
    try:
        # A client that is given a malformed address hangs as it closes.
        get_address_host_port(address)
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(f"{address}: no Dask scheduler answers there; an address is like tcp://host:8786") from None
    with client:
        run = uuid4().hex
        futures = {client.submit(run_case, each, options, key=f"curvecast-{run}-{each.key}"): each for each in entries}
        for future in as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except Exception as error:
                cause = f"the cluster could not run it ({type(error).__name__})"
                outcome = Outcome("failed", note=f"{cause}; its workers need the same curvecast, and enough memory")
            yield futures[future], outcome
