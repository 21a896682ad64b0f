"""Puts the routes, the guard and the board together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from importlib.resources import files

from aiohttp import web
from aiohttp.typedefs import Handler

from streamproc.audio.files import SUFFIXES
from streamproc.audio.limits import Overlong
from streamproc.audio.queue import SpeechQueue
from streamproc.errors import Conflict, InputError, RecordError, Unavailable
from streamproc.monitoring.endpoints import monitoring_routes
from streamproc.records.event_types import BENCHMARK_TITLES, EVENT_TYPES
from streamproc.review.review import Reviewer
from streamproc.runtime.service.base import Service
from streamproc.web.guard import Guard, refusal
from streamproc.web.intake import Intake
from streamproc.web.languages import translating
from streamproc.web.lines import Transcripts
from streamproc.web.microphone import Microphones
from streamproc.web.openapi import ROUTES, openapi
from streamproc.web.queries import taking
from streamproc.web.reading import Reading
from streamproc.web.reviewing import Reviewing
from streamproc.web.sounds import Sounds
from streamproc.web.streams import Streams

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
_TITLES = {"events": EVENT_TYPES, "benchmarks": BENCHMARK_TITLES, "recordings": SUFFIXES}
_BOARD = str(files("streamproc.web") / "board")


def new_app(
    service: Service, queue: SpeechQueue, token: str | None, call_mission: str, reviewer: Reviewer
) -> web.Application:
    @web.middleware
    async def as_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except Conflict as error:
            return refusal(409, str(error))
        except Overlong as error:
            return refusal(413, str(error))
        except (RecordError, InputError) as error:
            if request.method != "GET":
                service.metrics.rejected("dialogue", error)
            return refusal(400, str(error))
        except Unavailable as error:
            return refusal(503, str(error))
        except web.HTTPRequestEntityTooLarge:
            return refusal(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
        except web.HTTPTooManyRequests:
            response = refusal(429, "too much is waiting; nothing was taken")
            response.headers["Retry-After"] = "1"
            return response
        except web.HTTPError as error:
            return refusal(error.status, error.reason)

    async def index(_: web.Request) -> web.FileResponse:
        return web.FileResponse(f"{_BOARD}/index.html")

    def constant(document: object) -> Handler:
        async def give(_: web.Request) -> web.Response:
            return web.json_response(document)

        return give

    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app.middlewares.append(translating)
    guard = Guard(token)
    guard.install(app)
    app.middlewares.append(as_refusals)
    transcripts = Transcripts(service.archive)
    streams, reading = Streams(service, transcripts), Reading(service, transcripts, reviewer)
    sounds, microphones = Sounds(service, queue, guard, call_mission), Microphones(service, queue)
    parts = {"intake": Intake(service, transcripts, queue, sounds), "reading": reading}
    parts |= {"streams": streams, "sounds": sounds, "microphones": microphones}
    parts["reviewing"] = Reviewing(service, transcripts, reviewer)
    for route in ROUTES:
        part, name = route.handler.split(".")
        # aiohttp's own pattern would refuse braces in a name.
        path = route.path.replace("}", ":[^/]+}")
        handler = taking(route.query, getattr(parts[part], name))
        app.router.add_route(route.method.upper(), path, handler)
    app.add_routes(
        [
            web.get("/", index),
            web.static("/board", _BOARD),
            web.get("/titles.json", constant(_TITLES)),
            web.get("/openapi.json", constant(openapi())),
            web.get("/api/board", streams.board),
            *monitoring_routes(service.metrics),
        ]
    )

    async def following(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(transcripts.follow_long(service))
        yield
        task.cancel()

    app.cleanup_ctx.append(following)
    app.on_shutdown.extend([streams.end_all, microphones.end_all])
    return app
