import asyncio
import weakref

from streamproc import Turn
from streamproc.monitoring.metrics import Metrics
from streamproc.runtime.service.durable import EmbeddedService
from streamproc.runtime.service.store import Store
from streamproc.web import lines


def test_long_mission_is_indexed_before_a_board_asks_and_until_it_is_erased(
    model, tmp_path, monkeypatch
):
    monkeypatch.setattr(lines, "_LONG_EVENTS", 1)
    monkeypatch.setattr(lines, "_FOLLOW_S", 0)
    store = Store(tmp_path, model, ())
    store.write([Turn(mission="m", id="1", speaker="E2", text="Mayday mayday, trapped")])

    async def look():
        service = EmbeddedService(store, Metrics())
        transcripts = lines.Transcripts(service.archive)
        following = asyncio.create_task(transcripts.follow_long(service))
        await asyncio.sleep(0)
        with monkeypatch.context() as patch:
            patch.setattr(lines.Lines, "catch_up", lambda _: asyncio.sleep(0))
            held = weakref.ref(await transcripts.of("m"))
        assert held().find(lines.Query("trapped"), None, 1)["found"] == 1
        await service.erase("m")
        transcripts.forget("m")
        assert held() is None
        following.cancel()

    asyncio.run(look())
