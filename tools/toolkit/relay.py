"""A slow link to a server on loopback."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from .servers import HOST

CHUNK = 32_768
CHUNKS_UNDER_WAY = 64


@dataclass(frozen=True)
class Link:
    bits_per_second: float  # each way, shared by all connections
    round_trip: float  # in seconds


class _Direction:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._busy_until = 0.0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        now = asyncio.get_running_loop().time
        under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(CHUNKS_UNDER_WAY)

        async def take() -> None:
            with suppress(ConnectionError):
                while data := await reader.read(CHUNK):
                    self._busy_until = (
                        max(self._busy_until, now()) + 8 * len(data) / self._link.bits_per_second
                    )
                    await under_way.put((self._busy_until + self._link.round_trip / 2, data))
            await under_way.put((0, b""))

        taking = asyncio.create_task(take())
        with suppress(ConnectionError):
            while (chunk := await under_way.get())[1]:
                await asyncio.sleep(chunk[0] - now())
                writer.write(chunk[1])
                await writer.drain()
        taking.cancel()
        writer.close()


@contextmanager
def relay(port: int, link: Link) -> Iterator[int]:
    """Gives the port that leads to `port` over the link."""
    up, down = _Direction(link), _Direction(link)

    async def connect(client_says: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        server_says, to_server = await asyncio.open_connection(HOST, port)
        await asyncio.gather(up.carry(client_says, to_server), down.carry(server_says, to_client))

    with asyncio.Runner() as runner:
        server = runner.run(asyncio.start_server(connect, HOST, 0))
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()
