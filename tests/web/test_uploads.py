from concurrent.futures import ThreadPoolExecutor

from hypothesis import HealthCheck, given, settings
from mangling import EDITS, mangled
from support import jsonl
from transcript_samples import archive, members_of, workbook

SHEET = "xl/worksheets/sheet2.xml"
TURN = {"speaker": "E2", "text": "copy", "time": 5, "to": "IC", "meta": {"a": 1}}


def test_live_turns_pass_while_a_slow_workbook_is_read(server):
    members = members_of(workbook([("unit", "names"), ("E2", "Engine 2")]))
    empty_rows = (b"<row>" + b"<c/>" * 16_000 + b"</row>") * 8 + b"</sheetData>"
    slow = archive(members | {SHEET: members[SHEET].replace(b"</sheetData>", empty_rows)})
    answered = 0
    with ThreadPoolExecutor(1) as threads:
        upload = threads.submit(server.request, "PUT", "/api/missions/m/roster", slow)
        while not upload.done():
            answered += server.post(TURN)[0] == 200
    assert upload.result()[0] == 200
    assert answered > 3


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(EDITS)
def test_mangled_body_is_taken_or_refused_with_its_cause(server, edits):
    status, answer = server.post(mangled(jsonl(TURN, {"kind": "tick"}), edits))
    assert status == 200 or (status, "error" in answer) == (400, True)
