from support import jsonl, streamproc


def test_label_file_faults_name_their_line(tmp_path):
    file = tmp_path / "labels.jsonl"
    bad = {"id": 1, "text": "ja", "act": "Confirm", "callsigns": [{"kind": "to", "span": [0, 9]}]}
    file.write_bytes(jsonl({"dialogue": "d"}, bad))
    done = streamproc("eval", file)
    assert done.returncode == 2
    assert "labels.jsonl, line 2: the span [0, 9]" in done.stderr
