"""Answers requests on standard input, one JSON object a line, over the Parquet files of a folder."""

import base64
import json
import pathlib
import sys
import time

import datafusion
import pyarrow.parquet
from datafusion import substrait


def load(folder):
    context = datafusion.SessionContext()
    for path in sorted(pathlib.Path(folder).glob("*.parquet")):
        batches = pyarrow.parquet.read_table(path).to_batches(8192)
        # Two partitions, so that a scan runs on two cores.
        context.register_record_batches(path.stem, [part for part in (batches[::2], batches[1::2]) if part])
    return context


def answer(context, request):
    if request["translate"]:
        return {"plan": base64.b64encode(substrait.Serde.serialize_bytes(request["sql"], context)).decode()}
    start, work = time.perf_counter(), time.process_time()
    if request["sql"]:
        frame = context.sql(request["sql"])
    else:
        plan = substrait.Serde.deserialize_bytes(base64.b64decode(request["plan"]))
        frame = context.create_dataframe_from_logical_plan(substrait.Consumer.from_substrait_plan(context, plan))
    batches = frame.collect()
    seconds, work = time.perf_counter() - start, time.process_time() - work
    rows = [row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns))]
    texts = [[None if cell is None else str(cell) for cell in row] for row in rows]
    return {"seconds": seconds, "cpu": work, "rows": texts}


def main():
    context = load(sys.argv[1])
    for line in sys.stdin:
        try:
            reply = answer(context, json.loads(line))
        except BaseException as error:  # a panic in Rust is no Exception
            reply = {"error": str(error) or type(error).__name__}
        print(json.dumps(reply), flush=True)


main()
