import json
import re
from datetime import date, time

import pytest
from support import jsonl, records, streamproc
from transcript_samples import (
    CSV,
    LOG,
    ORDER,
    REPLY,
    TIMED,
    archive,
    entries,
    paragraph,
    read,
    texts,
    word_document,
    word_table,
    workbook,
)

from streamproc import InputError, Pipeline


def exchange(first, second, speakers=("IC", "E2")):
    return [(speakers[0], first, ORDER), (speakers[1], second, REPLY)]


DATED = exchange("2027-01-22T10:15:03", "2027-01-22T10:15:09")
TSV = f"Meldung\tVon\tUhrzeit\tDatum\n{ORDER}\tIC\t10:15:03\t22.01.2027\n{REPLY}\tE2\t10:15:09\t22.01.2027\n"
SAVED = {
    "as is": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: text.encode("cp1252"),
    "old mac": lambda text: text.encode("mac-roman"),
    "windows, after much ascii": lambda text: ("\n" * 70_000 + text).encode("cp1252"),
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


def test_german_excel():
    text = f"sep=;\nZEIT;Sprecher;Text;\n22.01.2027 10:15:03;IC;{ORDER};\n;;;\n22.01.2027 10:15:09;E2;{REPLY};\n"
    assert read("a.csv", text.encode("cp1252"))[0] == DATED
    assert read("a.csv", text.encode("cp850"), encoding="cp850") == (DATED, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_no_break_spaces_keep_the_speaker_and_the_time(encoding):
    assert read("a.txt", LOG.replace(" ", "\xa0").encode(encoding))[0] == DATED


def test_a_cut_character_costs_no_other_one():
    turns, remarks = read("a.txt", LOG.encode().replace(b"Copy", b"Copy\xe2"))
    assert [text for *_, text in turns] == [ORDER, "Copy\ufffd."]
    assert [line for line, _ in remarks] == [2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\nOne \xe2\x80 adult.\n"),
        ("a.json", b'[\n\n{"text": "One \xe2\x80 adult."}]'),
    ],
    ids=["srt", "json"],
)
def test_a_guessed_encoding_is_named_with_a_word_in_it(name, content):
    ((_, _, text),), ((line, notice),) = read(name, content)
    encoding, word = re.search(r"read as (\S+) \('(.+)'\)", notice).groups()
    assert (line, text, word.encode(encoding)) == (3, f"One {word} adult.", b"\xe2\x80")
    assert read(name, content, encoding="cp1252")[1] == []
    assert "\ufffd adult." in read(name, content, encoding="utf-8")[0][0][2]


def test_word_shows_each_text_once_and_in_its_column():
    def cell(inside, span=1):
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{inside}</w:tc>'

    moved = f"<w:moveFrom>{paragraph('IC: go')}</w:moveFrom>"
    box = (
        f"<w:Choice>{paragraph('IC: go')}</w:Choice><w:Fallback>{paragraph('IC: go')}</w:Fallback>"
    )
    hyphen = paragraph("UGV</w:t><w:noBreakHyphen/><w:t>1: copy")
    said = [("IC", None, "go"), ("UGV-1", None, "copy")]
    assert read("a.docx", word_document(moved, box, hyphen)) == (said, [])

    rows = [
        cell(paragraph("IC"), 2) + cell(paragraph("go")) + cell(paragraph("seen")),
        '<w:trPr><w:gridBefore w:val="2"/></w:trPr>' + cell(word_table(("a", "b"), ("c",))),
    ]
    table = word_table(("From", "To", "Message", "Remarks"))
    table = table.replace("</w:tbl>", "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>")
    turns = entries("a.docx", word_document(table))
    assert [(t.speaker, t.to, t.text.split()) for t in turns] == [
        ("IC", None, ["go"]),
        (None, None, ["a", "b", "c"]),
    ]
    unnamed = word_table(("Time", "From", "To", "Gesagt"), ("10:15:03", "IC", "E2", "go"))
    with pytest.raises(InputError, match="--column text=NAME"):
        read("a.docx", word_document(unnamed))


def test_xlsx(model, tmp_path):
    day = date(2027, 1, 22)
    table = [["Übung"], [], ["Datum", "Zeit", "Sprecher", "Text"]]
    table += [[day, time(10, 15, 3), "IC", ORDER], [], [day, time(10, 15, 9), "E2", REPLY]]
    assert read("a.xlsx", workbook(table)) == (DATED, [])
    unformatted = [[46409 if cell == day else cell for cell in row] for row in table]
    assert read("a.xlsx", workbook(unformatted)) == (DATED, [])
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
        "soon,B,twö".encode(),
        b"10:00:03,C,thr\xffee",
        b'10:00:04,D,"four,\nlines"',
        b"10:00:05,E,five, six",
    ]
    turns, remarks = read("a.csv", b"time,speaker,text\n" + b"\n".join(rows))
    assert [text for *_, text in turns] == [
        '"never closed',
        "twö",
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
        ("**Engine 2:** copy", "Engine 2", "copy"),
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


@pytest.mark.parametrize("name", TIMED)
def test_each_shape_gives_the_same_timed_turns(name):
    content, speakers = TIMED[name]
    turns, remarks = read(name, content, start="2027-01-02")
    assert turns == exchange("2027-01-02T00:00:02", "2027-01-02T00:01:06", speakers)
    assert {message for _, message in remarks} <= {"taken for a title, and skipped"}


@pytest.mark.parametrize(
    "content",
    [
        "Time,From,To,Message\n10:15:00,IC,E2,Open the roof\n",
        "ICS 309\nIncident,Drill\nTime (24:00),From,To,Subject\n1015,IC,E2,Open the roof\n",
        "Uhrzeit;Von;An;Betreff;Inhalt\n10:15;IC;E2;Dach;Open the roof\n",
        "Zeit;Absender;Empfänger;Meldung\n10.15 Uhr;IC;E2;Open the roof\n",
        "Time,From,To,Message\n1015.0,IC,E2,Open\xa0the\xa0roof\n",
        'Time,From,To,Message\n"1,015",IC,E2,Open the roof\n',
        "[10:15] IC -> E2: Open the roof\n",
    ],
)
def test_a_log_names_the_addressee(content):
    (turn,) = entries("a.txt", content)
    assert (f"{turn.time:%H:%M}", turn.speaker, turn.to) == ("10:15", "IC", "E2")
    assert turn.text == "Open the roof"


def test_a_voice_may_be_numbered_with_a_decimal_point():
    result = {"segments": [{"start": 0, "end": 2, "speaker": 1.0, "text": ORDER}]}
    assert [turn.speaker for turn in entries("a.json", result)] == ["SPEAKER_01"]


def test_a_name_may_stand_above_its_words():
    assert read("a.txt", f"IC:\n{ORDER}\nE2:\n{REPLY}\n") == (exchange(None, None), [])


def test_speech_that_ends_on_a_time_is_no_heading():
    said = [
        "Engine 2 10 minutes",
        "back at 10:15",
        "10:15",
        "Ladder 1",
        "copy",
        "go",
        "Medic 4 10:20",
    ]
    said += [f"line {letter}" for letter in "abcdefghijklmn"]
    assert texts("a.txt", "\n".join(said)) == said
    assert texts("a.txt", "10:15 Roger\n10:16 Engine 2\n10:17 go in\n") == [
        "Roger",
        "Engine 2",
        "go in",
    ]
    headed = "IC  0:02\nLadder 1 10:15\n\nE2  0:05\nIC: copy\n"
    assert texts("a.txt", headed) == ["Ladder 1 10:15", "IC: copy"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "xls"),
        (rb"{\rtf1 copy}", "RTF"),
        (b"<!DOCTYPE html>\n<p>copy", "web page"),
        (b"RIFF\x24\x08\1\1WAVEfmt ", "recording"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0", "not text"),
        (b'<tt xmlns="http://www.w3.org/ns/ttml"><p>copy</p></tt>', "XML file of"),
        (archive({"content.xml": ""}), "OpenDocument"),
        (archive({"a.txt": "copy"}), "zip archive"),
        (
            {"text": "Copy. Go.", "parts": [{"said": "Copy."}]},
            "unknown shape, with the keys text, parts",
        ),
        ({"monologues": [{"speaker": 0}]}, "unknown shape"),
        ({"segments": [{"start": 1}]}, "lacks 'text'"),
        ({"segments": [7]}, "another shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.dat", content)


def test_json_with_other_keys_or_as_an_array(tmp_path):
    turns = [{"Sprecher": "IC", "Text": ORDER}, {"speaker": "E2", "text": REPLY}]
    assert texts("a.jsonl", turns) == [ORDER, REPLY]
    for content in (jsonl(*turns), json.dumps(turns, indent=2).encode()):
        (file := tmp_path / "a.json").write_bytes(content)
        parsed = records(streamproc("run", file, "--emit", "frames").stdout)
        assert [(turn["speaker"], turn["time"], turn["text"]) for turn in parsed] == exchange(
            None, None
        )
