"""Live streams. Each client reads the archive at its own pace, so none holds up another."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from aiohttp import WSMsgType, web

from streamproc.runtime.service.base import Service
from streamproc.web.board_view import BoardView
from streamproc.web.lines import Transcripts
from streamproc.web.queries import type_filter, whole_number

_MAX_CLIENTS = 500
_PAGE = 200
_KEEP_ALIVE_S = 15
_BOARD_REFRESH_S = 0.1


async def _wait(changed: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await changed.wait()
    return False


def _event_stream() -> web.StreamResponse:
    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    return web.StreamResponse(headers=headers)


class Streams:
    def __init__(self, service: Service, transcripts: Transcripts) -> None:
        self._service, self._transcripts = service, transcripts
        self._clients: set[asyncio.Task[object] | None] = set()

    async def end_all(self, _: web.Application) -> None:
        for client in filter(None, self._clients):
            client.cancel()

    @contextmanager
    def _watching(self, mission: str | None) -> Iterator[asyncio.Event]:
        if len(self._clients) >= _MAX_CLIENTS:
            raise web.HTTPServiceUnavailable(reason="too many streams are open")
        changed = asyncio.Event()
        self._clients.add(asyncio.current_task())
        self._service.watch(mission, changed)
        try:
            with suppress(ConnectionError):
                yield changed
        finally:
            self._service.unwatch(mission, changed)
            self._clients.discard(asyncio.current_task())

    async def events(self, request: web.Request) -> web.StreamResponse:
        return await self._follow(request, self._service.archive.events, type_filter(request))

    async def frames(self, request: web.Request) -> web.StreamResponse:
        return await self._follow(request, self._service.archive.spoken, bool)

    async def _follow(
        self,
        request: web.Request,
        read: Callable[[str, int, int], list[tuple[int, bytes]]],
        is_wanted: Callable[[bytes], bool],
    ) -> web.StreamResponse:
        """A mission's records. It may be opened before the first turn, and erasing ends it."""
        mission, service = request.match_info["mission"], self._service
        resume = request.headers.get("Last-Event-ID") or request.query.get("after")
        seq = whole_number(resume, "Last-Event-ID", 0)
        response, existed = _event_stream(), False
        with self._watching(mission) as changed:
            await response.prepare(request)
            await response.write(b"retry: 1000\n\n")
            while (exists := mission in service.missions()) or not existed:
                existed = exists
                changed.clear()
                if rows := read(mission, seq, _PAGE) if exists else []:
                    seq = rows[-1][0]
                    wanted = (row for row in rows if is_wanted(row[1]))
                    # A comment, so that a busy mission keeps a narrow stream alive too.
                    sent = b"".join(b"id: %d\ndata: %s\n\n" % row for row in wanted)
                    await response.write(sent or b":\n\n")
                if len(rows) == _PAGE:
                    await asyncio.sleep(0)
                elif not await _wait(changed, _KEEP_ALIVE_S):
                    await response.write(b": still here\n\n")
        return response

    async def board(self, request: web.Request) -> web.StreamResponse:
        """Over a WebSocket, or as server-sent events where a proxy passes none."""
        view = BoardView(self._service, self._transcripts, request.query.get("mission", ""))
        socket = web.WebSocketResponse(compress=False, max_msg_size=1024)
        response = socket if socket.can_prepare(request) else _event_stream()
        with self._watching(None) as changed:
            await response.prepare(request)
            if response is socket:
                await _tell_until_closed(view, changed, socket)
            else:
                await _tell(view, changed, lambda news: response.write(b"data: %s\n\n" % news))
        return response


async def _tell(
    view: BoardView, changed: asyncio.Event, send: Callable[[bytes], Awaitable[None]]
) -> None:
    with suppress(ConnectionError):
        while True:
            rest_s = _BOARD_REFRESH_S if changed.is_set() else 0
            changed.clear()
            await send(await view.news())
            await asyncio.sleep(rest_s)
            await _wait(changed, 1 - rest_s)


async def _tell_until_closed(
    view: BoardView, changed: asyncio.Event, socket: web.WebSocketResponse
) -> None:
    async with asyncio.TaskGroup() as tasks:
        telling = tasks.create_task(
            _tell(view, changed, lambda news: socket.send_frame(news, WSMsgType.TEXT))
        )
        # A board sends nothing but its goodbye.
        await socket.receive()
        telling.cancel()
