import io
import json
import subprocess
import zipfile
from datetime import date, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COMMAND, jsonl, records, streamproc

from streamproc import InputError, Pipeline
from streamproc.transcripts.flags import options_from
from streamproc.transcripts.reading import read_transcript

ORDER, REPLY = "Engine 2, öffnen Sie die Tür.", "Copy."


def read(name, content, *columns, **flags):
    """(speaker, time, text) of each turn, and the remarks."""
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    batches = list(read_transcript(stream, name, "m", options_from(flags, columns)))
    turns = [
        (t.speaker, t.time and t.time.isoformat(), t.text) for b in batches for _, t in b.entries
    ]
    return turns, [(remark.line, remark.message) for batch in batches for remark in batch.remarks]


def exchange(first, second, speakers=("IC", "E2")):
    return [(speakers[0], first, ORDER), (speakers[1], second, REPLY)]


DATED = exchange("2027-01-22T10:15:03", "2027-01-22T10:15:09")
CSV = f'time,speaker,text\n2027-01-22 10:15:03,IC,"{ORDER}"\n2027-01-22 10:15:09,E2,{REPLY}\n'
LOG = f"[2027-01-22 10:15:03] IC: {ORDER}\n[2027-01-22 10:15:09] E2: {REPLY}\n"
TSV = f"Meldung\tVon\tUhrzeit\tDatum\n{ORDER}\tIC\t10:15:03\t22.01.2027\n{REPLY}\tE2\t10:15:09\t22.01.2027\n"
SAVED = {
    "as is": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last line end": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "title": lambda text: "Transcript\n\n" + text,
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", CSV), ("a.txt", LOG), ("a.txt", TSV)], ids=range(3)
)
def test_text_formats_as_people_save_them(name, text, save):
    assert read(name, save(text))[0] == DATED


@pytest.mark.parametrize(
    "spelling",
    [
        "22.01.2027",
        "22.1.27",
        "01/22/2027",
        "22/01/2027",
        "2027/01/22",
        "22 Jan 2027",
        "22. Januar 2027",
    ],
)
def test_date_spellings(spelling):
    for name, text in (("a.csv", CSV), ("a.log", LOG)):
        assert read(name, text.replace("2027-01-22", spelling)) == (DATED, [])


def test_german_excel_needs_its_encoding_named():
    text = f"sep=;\nZEIT;Sprecher;Text;\n22.01.2027 10:15:03;IC;{ORDER};\n;;;\n22.01.2027 10:15:09;E2;{REPLY};\n"
    with pytest.raises(InputError, match=r"line 3: .*--encoding cp1252"):
        read("a.csv", text.encode("cp1252"))
    assert read("a.csv", text.encode("cp1252"), encoding="cp1252") == (DATED, [])


def workbook(*tables):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for table in tables:
        sheet = book.create_sheet(f"day {len(book.sheetnames)}")
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_xlsx(model, tmp_path):
    day = date(2027, 1, 22)
    table = [["Übung"], [], ["Datum", "Zeit", "Sprecher", "Text"]]
    table += [[day, time(10, 15, 3), "IC", ORDER], [], [day, time(10, 15, 9), "E2", REPLY]]
    assert read("a.xlsx", workbook(table)) == (DATED, [])
    with pytest.raises(InputError, match="--sheet"):
        read("a.xlsx", workbook(table, table))
    assert read("a.xlsx", workbook(table, table), sheet="day 2")[0] == DATED
    (roster := tmp_path / "roster.xlsx").write_bytes(workbook([["Unit", "Names"], ["A", 4519]]))
    assert (
        Pipeline(model=model, roster=roster)
        .process({"speaker": "45-19", "text": "ok"})
        .frames.speaker
        == "A"
    )


def test_other_columns_are_named_by_flags():
    text = CSV.replace("speaker,text", "Funker,Gesagt")
    with pytest.raises(InputError, match="--column text=NAME"):
        read("a.csv", text)
    assert "--column speaker=NAME" in read("a.csv", text, "text=gesagt")[1][0][1]
    assert read("a.csv", text, "text=gesagt", "speaker=Funker") == (DATED, [])


def test_bad_row_costs_nothing_else():
    rows = [
        b'10:00:01,A,"never closed',
        b"soon,B,two",
        b"10:00:03,C,thr\xffee",
        b'10:00:04,D,"four,\nlines"',
        b"10:00:05,E,five, six",
    ]
    turns, remarks = read("a.csv", b"time,speaker,text\n" + b"\n".join(rows))
    assert [text for *_, text in turns] == [
        '"never closed',
        "two",
        "thr\ufffdee",
        "four,\nlines",
        "five, six",
    ]
    assert [line for line, _ in remarks] == [2, 3, 4]


@pytest.mark.parametrize(
    ("line", "speaker", "text"),
    [
        ("Engine 2: on the roof", "Engine 2", "on the roof"),
        ("10:15 Florian 1/46/1: verstanden", "Florian 1/46/1", "verstanden"),
        ("E2 -> IC: on the roof", "E2", "on the roof"),
        ("Jo Smith (10:15:03 PM): copy", "Jo Smith", "copy"),
        ("[SPEAKER_00]: copy", "SPEAKER_00", "copy"),
        ("on the roof", None, "on the roof"),
        ("Mayday: I am trapped", None, "Mayday: I am trapped"),
        ("Lage: zwei Personen", None, "Lage: zwei Personen"),
        ("[unintelligible] the roof", None, "[unintelligible] the roof"),
        ("back at 10:15 sharp", None, "back at 10:15 sharp"),
    ],
)
def test_typed_lines(line, speaker, text):
    ((who, _, said),) = read("a.txt", line)[0]
    assert (who, said) == (speaker, text)


@pytest.mark.parametrize(
    ("values", "flags", "expected"),
    [
        (
            ["23:59:58", "00:00:02", "23:59:59"],
            {"start": "2027-01-02"},
            ["02T23:59:58", "03T00:00:02", "02T23:59:59"],
        ),
        (["10:15"], {"start": "2027-01-02", "timezone": "Europe/Berlin"}, ["02T10:15:00+01:00"]),
        (
            ["00:00:05", "01:00:00"],
            {"start": "2027-01-02T10:00Z"},
            ["02T10:00:05+00:00", "02T11:00:00+00:00"],
        ),
        (["0", "61.5"], {"start": "2027-01-02T10:00"}, ["02T10:00:00", "02T10:01:01.500000"]),
        (["1015"], {"start": "2027-01-02", "times": "clock"}, ["02T10:15:00"]),
        (["01/02/2027 1:05 pm"], {"date_order": "mdy"}, ["02T13:05:00"]),
        (["1798884900", "1798884901000"], {}, ["02T10:15:00+00:00", "02T10:15:01+00:00"]),
    ],
)
def test_times(values, flags, expected):
    turns, remarks = read(
        "a.csv", "time,speaker,text\n" + "".join(f"{v},A,x\n" for v in values), **flags
    )
    assert ([moment for _, moment, _ in turns], remarks) == (
        [f"2027-01-{rest}" for rest in expected],
        [],
    )


@pytest.mark.parametrize(
    ("value", "flag"),
    [("01/02/2027 10:15", "--date-order"), ("1015", "--times"), ("00:15", "--times")],
)
def test_ambiguous_time_gets_one_message_with_file_place_and_flag(tmp_path, value, flag):
    (file := tmp_path / "a.csv").write_text(f"time,speaker,text\n{value},A,x\n{value},B,y\n")
    done = streamproc("run", file)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, "a.csv: line 2: " in message, flag in message) == (2, True, True)


def aws_word(text, start, speaker):
    times = {"start_time": str(start), "end_time": str(start + 0.2), "speaker_label": speaker}
    return {"type": "pronunciation", "alternatives": [{"content": text}], **times}


WORDS = [(w, 1.5 + n / 4, 0) for n, w in enumerate(ORDER.split())] + [(REPLY, 6, 1)]
LABELS = ("SPEAKER_00", "SPEAKER_01")
SEGMENTS = [{"start": 1.5, "end": 4, "text": f" {ORDER}"}, {"start": 6, "end": 7, "text": REPLY}]
TIMED = {
    "teams.vtt": (
        "WEBVTT\n\nNOTE made up\n\na/1-0\n00:00:01.500 --> 00:00:03.000\n<v IC>Engine 2,\nöffnen Sie</v>\n\n"
        f"a/1-1\n00:00:03.000 --> 00:00:04.000\n<v IC>die <i>Tür</i>.</v>\n\n00:06.000 --> 00:07.000 align:left\n<v.loud E2>{REPLY}",
        ("IC", "E2"),
    ),
    "zoom.vtt": (
        f"WEBVTT\n\n1\n00:00:01.500 --> 00:00:04.000\nIC: {ORDER}\n\n2\n00:00:06.000 --> 00:00:07.000\nE2: {REPLY}\n",
        ("IC", "E2"),
    ),
    "a.srt": (
        f"1\n00:00:01,500 --> 00:00:04,000\n{ORDER}\n2\n00:00:06,000 --> 00:00:07,000\n{REPLY}\n",
        (None, None),
    ),
    "a.trs": (
        '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE Trans SYSTEM "trans-14.dtd"><Trans><Speakers>'
        '<Speaker id="a" name="IC"/><Speaker id="b" name="E2"/></Speakers><Turn speaker="a b" startTime="0">'
        f'<Sync time="1.5"/><Who nb="1"/>Engine 2, <Event desc="b"/>öffnen Sie die Tür.<Sync time="6"/><Who nb="2"/>{REPLY}'
        "</Turn></Trans>".encode("latin-1"),
        ("IC", "E2"),
    ),
    "whisper.json": ({"text": "…", "segments": SEGMENTS}, (None, None)),
    "whisperx.json": (
        {"segments": [s | {"speaker": who} for s, who in zip(SEGMENTS, LABELS, strict=True)]},
        LABELS,
    ),
    "cpp.json": (
        {
            "transcription": [
                {"offsets": {"from": s["start"] * 1000, "to": s["end"] * 1000}, "text": s["text"]}
                for s in SEGMENTS
            ]
        },
        (None, None),
    ),
    "deepgram.json": (
        {
            "results": {
                "channels": [
                    {
                        "alternatives": [
                            {
                                "words": [
                                    {
                                        "word": "x",
                                        "punctuated_word": w,
                                        "start": t,
                                        "end": t + 0.2,
                                        "speaker": s,
                                    }
                                    for w, t, s in WORDS
                                ]
                            }
                        ]
                    }
                ]
            }
        },
        LABELS,
    ),
    "aws.json": (
        {"results": {"items": [aws_word(w, t, f"spk_{s}") for w, t, s in WORDS]}},
        ("spk_0", "spk_1"),
    ),
    "whisper.tsv": (f"start\tend\ttext\n1500\t4000\t{ORDER}\n6000\t7000\t{REPLY}\n", (None, None)),
}


def content_of(name):
    content = TIMED[name][0]
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize("name", TIMED)
def test_subtitles_and_recognisers(name):
    turns, _ = read(name, content_of(name), start="2027-01-02T10:00")
    assert turns == exchange("2027-01-02T10:00:01.500000", "2027-01-02T10:00:06", TIMED[name][1])


def test_xml_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("mayday")
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match="entities"):
        read("a.trs", f"{declaration}<Trans><Turn>&e;</Turn></Trans>")
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook([["text"], ["x"]]))) as clean,
        zipfile.ZipFile(file, "w") as made,
    ):
        for member in clean.namelist():
            made.writestr(
                member,
                clean.read(member).replace(
                    b"<worksheet", b'<!DOCTYPE x [<!ENTITY e "y">]><worksheet'
                ),
            )
    with pytest.raises(InputError, match="workbook"):
        read("a.xlsx", file.getvalue())


@given(
    st.sampled_from([*TIMED, "a.csv", "a.txt"]),
    st.integers(0, 500),
    st.integers(0, 9),
    st.binary(max_size=4),
)
def test_damaged_file_is_read_or_refused_but_never_crashes(name, place, cut, noise):
    content = content_of(name) if name in TIMED else (CSV if name == "a.csv" else LOG).encode()
    place %= len(content)
    try:
        turns, _ = read(name, content[:place] + noise + content[place + cut :])
    except InputError as error:
        assert str(error)
    else:
        assert len(turns) <= len(WORDS) + 2


def test_follow_reads_a_growing_file(tmp_path):
    (file := tmp_path / "live.csv").write_text("speaker,time,text\nIC,,one\nE2,,tw")
    with subprocess.Popen(
        [*COMMAND, "run", file, "--follow", "--emit", "frames"], stdout=subprocess.PIPE
    ) as run:
        try:
            assert json.loads(run.stdout.readline())["text"] == "one"
            with file.open("a") as growing:
                growing.write("o\n,,\n")
            assert json.loads(run.stdout.readline())["text"] == "two"
        finally:
            run.kill()


def test_json_with_other_keys_or_as_an_array(tmp_path):
    turns = [{"Sprecher": "IC", "Text": ORDER}, {"speaker": "E2", "text": REPLY}]
    for content in (jsonl(*turns), json.dumps(turns, indent=2).encode()):
        (file := tmp_path / "a.json").write_bytes(content)
        parsed = records(streamproc("run", file, "--emit", "frames").stdout)
        assert [(turn["speaker"], turn["time"], turn["text"]) for turn in parsed] == exchange(
            None, None
        )
