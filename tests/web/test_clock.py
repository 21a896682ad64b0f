from datetime import UTC, datetime, timedelta

from local_deployment import wait_for
from local_service import Server
from support import jsonl

TALK = {"speaker": "L1", "text": "Radio is fine"}
MAYDAY = {"speaker": "E2", "text": "Mayday, mayday, mayday, I am trapped"}
MISSIONS = ("ahead", "followed", "uploaded")


def test_unanswered_mayday_is_raised_whatever_time_came_before(tmp_path):
    ahead = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    with Server(tmp_path, "--alert", "mayday_unanswered=3") as server:
        server.post(TALK | {"time": ahead, "arrival": ahead}, "?mission=ahead")
        server.post(TALK | {"time": "1970-01-01T10:15:00"}, "?mission=followed")
        server.request("POST", "/api/missions/uploaded/transcript", jsonl(TALK | {"time": ahead}))
        server.post([MAYDAY | {"mission": name} for name in MISSIONS])

        def are_raised_while_others_talk():
            server.post([TALK | {"mission": name} for name in MISSIONS])
            events = (server.get(f"/api/missions/{name}/events") for name in MISSIONS)
            return all("alert.mayday_unanswered" in [e["type"] for e in own] for own in events)

        wait_for(are_raised_while_others_talk, "the alerts", 15)
