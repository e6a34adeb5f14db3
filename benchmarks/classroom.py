"""Simulated students on loopback, each changing the algorithm every 3 s over Streamlit's own protocol."""

import asyncio
import os
import random
import time

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.timing import header, row
from tests.browser.driving import serving

STUDENTS, PAUSE = 60, 3.0
SECONDS = int(os.environ.get("CLASSROOM_SECONDS", "300"))
TABLES = ("insurance", "buys_computer", "weather_numeric", "watermelon_2", "watermelon_3", "iris")


async def _student(port: int, number: int, until: float, waits: list[float]) -> None:
    await asyncio.sleep(PAUSE * number / STUDENTS)
    dice, cached, widget, algorithm = random.Random(number), set[str](), "", ""
    async with connect(f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None) as socket:
        while (start := time.perf_counter()) < until:
            request = BackMsg()
            request.rerun_script.query_string = (
                f"data={TABLES[number % len(TABLES)]}&algorithm=id3&lang={('en', 'zh')[number // 30]}"
            )
            request.rerun_script.cached_message_hashes.extend(cached)  # as a browser reports them
            if widget:
                algorithm = dice.choice([name for name in ("ID3", "C4.5", "CART") if name != (algorithm or "ID3")])
                request.rerun_script.widget_states.widgets.add(id=widget).string_array_value.data.append(algorithm)
            await socket.send(request.SerializeToString())
            while not (reply := ForwardMsg.FromString(await socket.recv(decode=False))).HasField("script_finished"):
                element = reply.delta.new_element
                assert not element.HasField("exception")
                widget = element.button_group.id if "algorithm" in element.button_group.id else widget
                cached |= {reply.hash} if reply.metadata.cacheable else set()
            assert widget
            waits += [time.perf_counter() - start] if algorithm else []
            await asyncio.sleep(start + PAUSE - time.perf_counter())


async def _lesson(port: int, process: psutil.Process) -> None:
    waits: list[float] = []
    memory, until = [], time.perf_counter() + SECONDS
    students = asyncio.gather(*(_student(port, number, until, waits) for number in range(STUDENTS)))
    for _fifth in range(5):
        await asyncio.sleep(SECONDS / 5 - 0.2)
        memory.append(process.memory_info().rss // 2**20)
    await students
    header(f"{STUDENTS} students for {SECONDS} s", "Median, s", "95th percentile, s", "Server memory at each fifth, MB")
    row(f"{len(waits):,} changes", *np.percentile(waits, [50, 95]).tolist(), ", ".join(map(str, memory)))


def run() -> None:
    with serving() as server:
        asyncio.run(_lesson(server.port, psutil.Process(server.pid)))
