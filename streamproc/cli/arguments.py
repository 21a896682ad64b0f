"""The command line."""

import argparse
from importlib.metadata import version
from pathlib import Path

from streamproc.audio.speech import DEFAULT_MODEL
from streamproc.cli import experiment, train
from streamproc.cli.values import (
    above_zero,
    alert_time,
    mission_name,
    port,
    positive,
    retention_ms,
    stage_list,
    tagger,
)
from streamproc.records.scheme import STAGES
from streamproc.records.turns import DEFAULT_MISSION
from streamproc.transcripts.options import FORMATS

DEFAULT_TIMEOUT_S = 30


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="streamproc", description="Turns transcribed radio traffic into mission events."
    )
    root.add_argument("--version", action="version", version=f"streamproc {version('streamproc')}")
    commands = root.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        added.set_defaults(module=module)
        return added

    _run(command("run", "run", "turn transcripts into events, frames or state"))
    _serve(command("serve", "serve", "run the live service and its board"))
    _worker(command("worker", "worker", "run the stages as agents on Kafka"))
    _feed(command("feed", "feed", "send transcripts to the service or to Kafka"))
    _tail(command("tail", "tail", "print a Kafka topic from its start, without repeats"))
    _export(command("export", "export", "write the logs and the debrief of a mission"))
    _download(command("download", "download", "fetch a speech model, for use offline"))
    train.add_arguments(command("train", "train", "train a model on label files"))
    _eval(command("eval", "evaluate", "score a model on label or incident files"))
    _corpus(command("corpus", "corpus", "join the project's labels to the public text"))
    experiment.add_commands(commands.add_parser("experiment", help="run a paper's method"))
    return root


def _model(command: argparse.ArgumentParser, *, profiles: bool = False) -> None:
    command.set_defaults(profile="radio")
    if profiles:
        command.add_argument(
            "--profile",
            choices=("radio", "framenet"),
            default="radio",
            help="the frames to give: the radio scheme's, or all of FrameNet's (English only)",
        )
    command.add_argument(
        "--model", type=Path, metavar="DIR", help="a model folder (default: the bundled model)"
    )
    command.add_argument(
        "--device",
        choices=("auto", "cpu", "cuda"),
        default="auto",
        help="auto takes a GPU if there is one",
    )


def _transcripts(command: argparse.ArgumentParser, files: str) -> None:
    command.add_argument(
        "files",
        nargs=files,
        metavar="FILE",
        help="a transcript, a recording or a folder of recordings; - is standard input",
    )
    command.add_argument(
        "--mission",
        type=mission_name,
        help="the mission of turns that name none (default: the file's name)",
    )
    _mission_setup(command)
    group = command.add_argument_group("reading", "Needed only where a file leaves it open.")
    group.add_argument("--input-format", metavar="FORMAT", help=", ".join(FORMATS))
    group.add_argument("--encoding", help="such as cp850, if the text is misread")
    group.add_argument(
        "--column", action="append", default=[], metavar="FIELD=NAME", help="such as speaker=Funker"
    )
    group.add_argument("--sheet", help="of a workbook with several")
    group.add_argument("--timezone", metavar="ZONE", help="of local times, such as Europe/Berlin")
    group.add_argument(
        "--start", metavar="TIME", help="the date, or the time that offsets count from"
    )
    group.add_argument("--times", metavar="clock|offset", help="what times without a date are")
    group.add_argument("--date-order", metavar="dmy|mdy", help="of dates such as 01/02/2027")
    group.add_argument(
        "--follow", action="store_true", help="go on reading as the file or the folder grows"
    )
    _speech(command)


def _speech(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("speech", "For sound, which needs the `audio` extra.")
    group.add_argument(
        "--speech-model",
        metavar="NAME_OR_FOLDER",
        help=f"a Whisper model (default: {DEFAULT_MODEL})",
    )
    group.add_argument(
        "--speech-url",
        metavar="URL",
        help="an OpenAI-compatible server in its place; its key is STREAMPROC_SPEECH_KEY",
    )
    group.add_argument(
        "--language", type=str.lower, help="such as en (default: English or German, as it sounds)"
    )


def _download(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "name",
        nargs="?",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="tiny, base, small, medium or large-v3-turbo; OWNER/MODEL on Hugging Face; or a "
        "Transformers folder to convert (default: %(default)s)",
    )
    command.add_argument("--out", type=Path, metavar="DIR", help="in place of the user's cache")


def _mission_setup(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--roster", type=Path, metavar="CSV", help="the units, with the columns unit,role,names"
    )
    command.add_argument(
        "--alert",
        type=alert_time,
        action="append",
        default=[],
        metavar="NAME=NUMBER",
        help="the seconds or the air at which an alert is raised, or 0 for never; may be repeated",
    )
    command.add_argument(
        "--watch",
        action="append",
        default=[],
        metavar="WORDS",
        help="raise alert.watch_word when these words are heard; may be repeated",
    )


def _notify(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--notify",
        action="append",
        default=[],
        metavar="URL",
        help="send urgent events to this Apprise address; may be repeated",
    )


def _run(command: argparse.ArgumentParser) -> None:
    _transcripts(command, "+")
    _notify(command)
    command.add_argument(
        "--emit",
        choices=("events", "frames", "state", "labels"),
        default="events",
        help="what to print; state comes at the end, once a mission, and so do labels, which are "
        "a label file to correct (default: events)",
    )
    command.add_argument(
        "--out", type=Path, metavar="DIR", help="with labels: write MISSION.jsonl files here"
    )
    command.add_argument(
        "--lang", help="with labels: the language to note, such as de (default: en)"
    )
    command.add_argument(
        "--format",
        choices=("auto", "json", "log"),
        default="auto",
        help="auto is a readable log on a terminal and JSON Lines elsewhere",
    )
    _model(command, profiles=True)


def _kafka(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(
        "connection", "Each of these can also be a variable, such as STREAMPROC_SASL_PASSWORD."
    )
    group.add_argument("--kafka", metavar="HOST:PORT", help="a broker, or several with commas")
    group.add_argument("--prefix", help="of the topics and the group (default: streamproc)")
    group.add_argument("--tls", action="store_true", default=None, help="connect with TLS")
    group.add_argument("--tls-ca", metavar="PEM", help="the authority that signed the brokers")
    group.add_argument("--tls-cert", metavar="PEM", help="a client certificate")
    group.add_argument("--tls-key", metavar="PEM", help="the client certificate's key")
    group.add_argument("--sasl-mechanism", type=str.upper, help="default: SCRAM-SHA-512")
    group.add_argument("--sasl-username")
    group.add_argument("--sasl-password", help="other users can see a flag: prefer the variable")
    command.add_argument("--verbose", action="store_true", help="log the Kafka clients' warnings")


def _timeout(command: argparse.ArgumentParser, *, unless_live: bool = False) -> None:
    default = f"{DEFAULT_TIMEOUT_S}{', and for ever if the feed is live' * unless_live}"
    command.add_argument(
        "--timeout",
        type=above_zero,
        default=None if unless_live else DEFAULT_TIMEOUT_S,
        metavar="SECONDS",
        help=f"how long to retry a server that does not answer (default: {default})",
    )


def _token(command: argparse.ArgumentParser) -> None:
    command.add_argument("--token", help="the service's secret; prefer STREAMPROC_TOKEN")


def _serve(command: argparse.ArgumentParser) -> None:
    command.add_argument("--host", default="127.0.0.1", help="any but loopback needs a token")
    command.add_argument("--port", type=port, default=8080, help="default: %(default)s")
    command.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="where missions are kept (default: streamproc-data)",
    )
    _token(command)
    command.add_argument(
        "--mission",
        type=mission_name,
        default=DEFAULT_MISSION,
        help="the mission of a scanner's calls (default: %(default)s)",
    )
    _mission_setup(command)
    _review(command)
    _notify(command)
    _speech(command)
    _model(command, profiles=True)
    _timeout(command)
    _kafka(command)


def _worker(command: argparse.ArgumentParser) -> None:
    command.add_argument("--metrics-port", type=port, help="serve /metrics, /healthz and /readyz")
    command.add_argument("--metrics-host", default="127.0.0.1", help="default: %(default)s")
    command.add_argument(
        "--stages", type=stage_list, default=list(STAGES), help=f"default: {','.join(STAGES)}"
    )
    command.add_argument("--partitions", type=positive, help="of new topics (default: 8)")
    command.add_argument(
        "--replication", type=positive, help="of new topics (default: the broker's)"
    )
    command.add_argument(
        "--retention",
        type=retention_ms,
        help="set when records expire, such as 90d, 36h or forever (default: new topics keep "
        "them forever, and others are left as they are)",
    )
    _model(command, profiles=True)
    _kafka(command)


def _feed(command: argparse.ArgumentParser) -> None:
    _transcripts(command, "*")
    command.add_argument(
        "--speed", type=above_zero, metavar="X", help="send at X times the recorded pace"
    )
    command.add_argument("--url", help="a `streamproc serve`, in place of Kafka")
    _token(command)
    command.add_argument("--close", action="store_true", help="close the missions at the end")
    _timeout(command, unless_live=True)
    _kafka(command)


def _tail(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "topic", metavar="TOPIC", help="turns, utterances, frames, events, state or rejected"
    )
    command.add_argument("--mission", type=mission_name, help="only this mission")
    command.add_argument(
        "--until-idle",
        type=above_zero,
        metavar="SECONDS",
        help="stop after this long with no record",
    )
    _timeout(command)
    _kafka(command)


def _review(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--plan", type=Path, metavar="FILE", help="the exercise's expected actions, in CSV or xlsx"
    )
    command.add_argument(
        "--targets", type=Path, metavar="TOML", help="your own targets for the debrief's measures"
    )


def _export(command: argparse.ArgumentParser) -> None:
    _transcripts(command, "*")
    command.add_argument("--data", type=Path, metavar="DIR", help="a data folder of `serve`")
    target = command.add_mutually_exclusive_group(required=True)
    target.add_argument("--out", type=Path, metavar="DIR", help="write every document here")
    target.add_argument("--document", metavar="NAME", help="print one, such as ics309.csv")
    command.add_argument("--lang", choices=("en", "de"), default="en", help="of the documents")
    _review(command)
    _model(command)
    _timeout(command)
    _kafka(command)


def _eval(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="each is scored as one set: a label file, a folder (its dev/ subfolders, if it has "
        "any), a TRADR acts or order-slots table, or FrameNet's folder; all *.incident files are "
        "scored together",
    )
    command.add_argument("--split", choices=("dev", "test"), help="of FrameNet (default: dev)")
    command.add_argument(
        "--no-speakers",
        action="store_true",
        help="withhold the speakers, and from label files the roster",
    )
    command.add_argument("--bare", action="store_true", help="strip capitals and punctuation")
    command.add_argument("--errors", action="store_true", help="list the mistakes on incidents")
    command.add_argument(
        "--by-label", action="store_true", help="score each frame, role, act and event type"
    )
    command.add_argument(
        "--by-pos", action="store_true", help="score noun and verb targets apart; needs spaCy"
    )
    command.add_argument(
        "--tagger",
        type=tagger,
        action="append",
        default=[],
        metavar="LANG=NAME_OR_FOLDER",
        help="a spaCy pipeline for --by-pos (default: en=en_core_web_sm, de=de_core_news_sm)",
    )
    command.add_argument(
        "--against", metavar="MODEL", help="a model folder, or `bundled`, for McNemar's test"
    )
    command.add_argument("--json", action="store_true", help="print JSON Lines, with counts")
    _model(command)


def _corpus(command: argparse.ArgumentParser) -> None:
    command.add_argument("labels", type=Path, metavar="CORPUS", help="the repository's corpus/")
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    command.add_argument(
        "--tradr", type=Path, metavar="DIR", help="the folder with acts-train.csv and acts-dev.csv"
    )
    command.add_argument(
        "--multicat", type=Path, metavar="JSONL", help="MultiCAT's utterance table, a row a line"
    )
