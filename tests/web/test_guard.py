import pytest
from local_service import Server
from support import DEMO, streamproc

from streamproc.web.openapi import ROUTES

TURN = {"mission": "m", "text": "copy"}


def test_other_addresses_need_a_token(tmp_path):
    done = streamproc("serve", "--host", "0.0.0.0", "--data", tmp_path)
    assert (done.returncode, "STREAMPROC_TOKEN" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example:80"},
    ],
)
def test_foreign_pages_can_neither_post_nor_read(server, headers):
    assert server.request("POST", "/api/turns", TURN, headers)[0] == 403
    assert server.request("GET", "/api/missions", None, headers)[0] == 403
    assert server.request("GET", "/api/missions", None, {"Origin": server.url}) == (200, [])


def test_token_guards_every_route_with_radio_text(tmp_path):
    with Server(tmp_path, "--token", "open-sesame") as server:
        paths = [
            (r.method.upper(), r.path.format(mission="m", id="1", document="x")) for r in ROUTES
        ]
        for method, path in [*paths, ("GET", "/api/board"), ("POST", "/api/session")]:
            for headers in ({}, {"Authorization": "Bearer open"}, {"Cookie": "streamproc=x"}):
                assert server.request(method, path, None, headers)[0] == 401
        assert [server.request("GET", path)[0] for path in ("/", "/metrics", "/healthz")] == [
            200
        ] * 3
        refused = streamproc("feed", DEMO, "--url", server.url)
        assert (refused.returncode, "token" in refused.stderr) == (2, True)
        assert (
            streamproc("feed", DEMO, "--url", server.url, "--token", "open-sesame").returncode == 0
        )
        assert "open-sesame" not in server.process.log
