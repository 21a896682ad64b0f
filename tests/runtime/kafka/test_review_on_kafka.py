import json

from local_deployment import wait_for
from local_service import Server
from support import DEMO_ROSTER, ROOT, demo_turns, streamproc


def test_plan_verdicts_and_replay_pass_through_the_topics(deployment, tmp_path):
    deployment.worker()
    plan = ROOT / "examples" / "harbour-fire-plan.csv"
    with Server(tmp_path, *deployment.flags, "--roster", DEMO_ROSTER, "--plan", plan) as server:
        server.post(demo_turns(), "?mission=m&recording=true")
        confirmation = {"action": "add", "type": "review.confirmed", "what": "6", "by": "S"}
        wait_for(lambda: server.request("GET", "/api/missions/m/plan")[0] == 200, "the plan")
        assert server.request("POST", "/api/missions/m/corrections", confirmation)[0] == 200
        deployment.settle()
        wait_for(lambda: server.get("/api/missions/m/plan")["plan"][5]["confirmed_by"], "its event")
        export = streamproc("export", *deployment.flags, "--document", "review.json")
        exported = json.loads(export.stdout)["plan"]
        wait_for(lambda: server.get("/api/missions/m/plan")["plan"] == exported, "the same review")
        assert server.get("/api/missions/m/replay?turns=1")["state"]["victims"]["at_most"] == 0
    assert [row["verdict"] for row in exported[5:8]] == ["met", "not_heard", "met"]
