"""Ding and Chang's and Xue's methods, on made-up sentences and a parser trained on them."""

import io
import itertools
import json
import random
import shutil
from contextlib import redirect_stderr, redirect_stdout

import numpy as np
import pytest
import support
from framenet_sample import WHAT, WHEN, WHERE, WHO

from streamproc.cli.main import main
from streamproc.errors import ModelError

REASON = "the papers' methods need the `train` extra: make .venv/.train"
spacy = pytest.importorskip("spacy", reason=REASON)
pytest.importorskip("sklearn", reason=REASON)
roles = pytest.importorskip("streamproc.training.papers.roles", reason=REASON)

from streamproc.training.papers.roles import linear, selection  # noqa: E402
from streamproc.training.papers.roles.conllu import read_propositions  # noqa: E402
from streamproc.training.papers.roles.reranking import rerank  # noqa: E402
from streamproc.training.papers.roles.scoring import Tally  # noqa: E402

PEOPLE, THINGS, TIMES = ["隊長", "醫生", "鄰居"], ["鑰匙", "樓梯", "閥門"], ["今天", "昨晚"]
VERBS = {"發現": "find.01", "檢查": "check.01", "移動": "move.01"}
SIMPLIFIED = str.maketrans("隊長醫鄰鑰樓閥門發現檢動", "队长医邻钥楼阀门发现检动")


def english(rng):
    """Phrases as (words, the head's tag, its relation, the phrase that it hangs from)."""
    who, what, where, when = map(rng.choice, (WHO, WHAT, WHERE, WHEN))
    search = [("of", "IN", "prep", -1), (where, "NN", "pobj", -1)]
    verb, rest = rng.choice(
        [
            ("found", [(what, "NN", "dobj", -1)]),
            ("searched", [(where, "NN", "dobj", -1)]),
            ("washed", [("the truck", "NN", "dobj", -1)]),
            ("went", [("to", "IN", "prep", -1), (where, "NN", "pobj", -1)]),
            ("did", [("a search", "NN", "dobj", -1), *search]),
            ("heard", [("about", "IN", "prep", -1), ("the search", "NN", "pobj", -1), *search]),
        ]
    )
    end = [(when, "RB", "advmod", 1)] * bool(when) + [(".", ".", "punct", 1)]
    phrases = [(who, "NN", "nsubj", 1), (verb, "VBD", "ROOT", 1), *rest, *end]
    heads = [n - 1 for n in itertools.accumulate(len(phrase[0].split()) for phrase in phrases)]
    words = []
    for number, (text, tag, relation, parent) in enumerate(phrases):
        *before, last = text.split()
        words += [(word, "DT", heads[number], "det") for word in before]
        words.append((last, tag, heads[number - 1 if parent < 0 else parent], relation))
    return words


def chinese(rng):
    """Words as (form, tag, head, relation, role), in the active or the passive."""
    person, thing, verb = map(rng.choice, (PEOPLE, THINGS, list(VERBS)))
    time = [(rng.choice(TIMES), "NT", "tmod", "AM-TMP")] * rng.randrange(2)
    root = (verb, "VV", "ROOT", "_")
    if rng.random() < 0.6:
        words = [(person, "NN", "nsubj", "A0"), *time, root, (thing, "NN", "dobj", "A1")]
    else:
        words = [(thing, "NN", "nsubj", "A1"), *time, ("被", "SB", "auxpass", "_"), root]
    words.append((".", "PU", "punct", "_"))
    return [(form, tag, words.index(root), relation, role) for form, tag, relation, role in words]


def by_character(rng):
    """Another scheme than the treebank's, as with spaCy's own: simplified, a word a character."""
    words = chinese(rng)
    ends = [n - 1 for n in itertools.accumulate(len(word[0]) for word in words)]
    characters = []
    for (form, tag, head, relation, _), end in zip(words, ends, strict=True):
        *before, last = form.translate(SIMPLIFIED).replace(".", "。")
        characters += [(character, "X", end, "part") for character in before]
        characters.append((last, tag, ends[head], relation))
    return characters


def train_pipeline(language, sentence, folder):
    spacy.util.fix_random_seed(0)
    rng, nlp = random.Random(0), spacy.blank(language)
    encoder = {"@architectures": "spacy.HashEmbedCNN.v2", "width": 32, "depth": 2}
    encoder |= {"embed_size": 300, "window_size": 1, "maxout_pieces": 2}
    encoder |= {"subword_features": False, "pretrained_vectors": None}
    nlp.add_pipe("tagger", config={"model": {"tok2vec": encoder}})
    nlp.add_pipe("parser", config={"model": {"tok2vec": encoder}, "min_action_freq": 1})
    examples = []
    for _ in range(320):
        words, tags, heads, relations = map(list, zip(*sentence(rng), strict=True))
        doc = spacy.tokens.Doc(nlp.vocab, words, [language != "zh"] * len(words))
        labels = {"tags": tags, "heads": heads, "deps": relations}
        examples.append(spacy.training.Example.from_dict(doc, labels))
    optimizer = nlp.initialize(lambda: examples[:60])
    optimizer.learn_rate = 0.01
    for batch in spacy.util.minibatch(examples * 2, 16):
        nlp.update(batch, sgd=optimizer)
    nlp.to_disk(folder)
    return folder


def write_propositions(path, seed, size):
    rng, lines = random.Random(seed), []
    for _ in range(size):
        for number, (form, tag, head, relation, role) in enumerate(chinese(rng), 1):
            head, predicate = (0, f"Y {VERBS[form]}") if form in VERBS else (head + 1, "_ _")
            lemma = form.translate(SIMPLIFIED)
            lines.append(
                f"{number} {form} {lemma} {tag} {tag} _ {head} {relation} {predicate} {role}"
            )
        lines.append("")
    path.write_text("\n".join(lines).replace(" ", "\t"), encoding="utf-8")
    return path


def experiment(*args):
    """In this process: each new one would spend seconds on importing spaCy."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(["experiment", *map(str, args)])
    return status, out.buffer.getvalue().decode(), err.getvalue()


def output(*args):
    status, out, err = experiment(*args)
    assert status == 0, err
    return out


def refusal(*args):
    status, _, err = experiment(*args)
    assert status == 2
    return err


def labelled(predicates):
    return [(p.text, p.frame, {role.role: role.text for role in p.roles}) for p in predicates]


@pytest.fixture(scope="module")
def english_pipeline(tmp_path_factory):
    return train_pipeline("en", english, tmp_path_factory.mktemp("en"))


@pytest.fixture(scope="module")
def chinese_run(tmp_path_factory, small_encoder):
    folder = tmp_path_factory.mktemp("zh")
    pipeline = train_pipeline("zh", by_character, folder / "pipeline")
    data = write_propositions(folder / "a", 1, 150), write_propositions(folder / "b", 2, 40)
    options = "--spacy", pipeline, "--encoder", small_encoder, "--out", folder / "model"
    return folder / "model", json.loads(output("hierarchical", *data, *options, "--json"))


@pytest.fixture(scope="module")
def nominal_run(tmp_path_factory, small_framenet, english_pipeline):
    folder = tmp_path_factory.mktemp("nominal")
    options = "--spacy", english_pipeline, "--out", folder, "--verbs", "--rerank", "--json"
    return folder, json.loads(output("nominal", small_framenet, *options))


def test_hierarchical_scores_each_system_and_selects_for_each_step(chinese_run):
    _, report = chinese_run
    facts = report["facts"]
    assert [facts[f"{part} predicates"] for part in ("train", "dev", "test")] == [120, 30, 40]
    for parses in ("treebank", "spaCy"):
        rows = report["tables"][f"Accuracy, {parses} parses"]
        for name in ("flat", "hierarchy, selected", "+ neighbours for core"):
            assert rows[name]["scores"]["all"] > 95
        chosen = report["templates"][f"{parses} parses"]
        # Only core roles have a choice that the voice decides; there is one adjunct role.
        assert chosen["core"] and chosen["group"] and chosen["adjunct"] == []
    # Always answering the commonest role would get under half.
    assert rows["neural head"]["scores"]["all"] > 70
    assert 0 < rows["neural head"]["p"]["flat"]["all"] <= 1
    assert report["tables"]["The saved model"]["roles by span, from raw text"]["scores"]["F1"] > 90


def test_a_chinese_model_labels_raw_text_in_either_script(chinese_run):
    active, passive = roles.load(chinese_run[0]).label_all(["醫生今天檢查閥門。", "钥匙被发现。"])
    assert labelled(active) == [
        ("檢查", "check.01", {"A0": "醫生", "AM-TMP": "今天", "A1": "閥門"})
    ]
    assert labelled(passive) == [("发现", "find.01", {"A1": "钥匙"})]


def test_hierarchical_runs_on_framenet(small_framenet, english_pipeline, small_encoder, tmp_path):
    options = "--spacy", english_pipeline, "--encoder", small_encoder, "--epochs", 1
    table = output("hierarchical", small_framenet, *options, "--out", tmp_path, "--sample", 90)
    rows = json.loads((tmp_path / "results.json").read_bytes())["tables"]["Accuracy, spaCy parses"]
    assert rows["+ neighbours for core"]["scores"]["all"] > 90
    for name, row in rows.items():
        line = next(line for line in table.splitlines() if line.startswith(f"  {name}  "))
        assert float(line.split()[-3]) == pytest.approx(row["scores"]["all"], abs=0.06)
    (text := tmp_path / "text").write_text("The medic went to a barn.\n")
    assert output("apply", tmp_path, text).splitlines() == [
        "The medic went to a barn.",
        "  went (Motion)  [Theme: The medic]  [Goal: to a barn]",
    ]


def test_only_a_support_verb_gives_a_noun_its_subject(nominal_run):
    folder, report = nominal_run
    rows = report["tables"]["Noun predicates, with their frames given"]
    assert rows["noun phrase only"]["scores"]["F1 outside"] == 0
    assert rows["support-verb features"]["scores"]["F1 outside"] == 100
    facts = report["facts"]
    assert facts["saved"] == "+ both" and facts["% of arguments outside the noun phrase"] == 25
    assert facts["candidates after pruning, per predicate"] < facts["words, per predicate"]
    labeller = roles.load(folder)
    assert labeller.arguments.reranks
    assert labelled(labeller.label("The medic did a search of the cellar.")) == [
        ("search", "Scrutiny", {"Cognizer": "The medic", "Ground": "of the cellar"})
    ]
    assert labelled(labeller.label("The medic heard about the search of the cellar.")) == [
        ("search", "Scrutiny", {"Ground": "of the cellar"})
    ]
    assert labeller.label_all(["The medic searched the cellar.", "", " \n"]) == [[], [], []]


def test_apply_reads_stdin_and_keeps_the_offsets_of_untidy_text(nominal_run):
    text = "  Our captain \t did a  search of a barn."
    stdin = f"\n{text}\r\nShe went to the roof.".encode()
    done = support.streamproc("experiment", "apply", nominal_run[0], "-", "--json", stdin=stdin)
    first, second = support.records(done.stdout)
    assert (first["line"], first["text"], second["predicates"]) == (2, text, [])
    (predicate,) = first["predicates"]
    spans = [text[slice(*part["span"])] for part in (predicate, *predicate["roles"])]
    assert spans == ["search", "Our captain", "of a barn"]


def test_a_model_refuses_another_kind_of_parse(chinese_run, english_pipeline):
    with pytest.raises(ModelError, match="other tags or relations"):
        roles.load(chinese_run[0], str(english_pipeline))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("roles.json", lambda raw: raw.replace(b'"format":1', b'"format":99'), "has format 99"),
        ("roles.json", lambda raw: raw[:200], "roles.json is damaged"),
        ("roles.json", lambda raw: raw.replace(b"tag_path", b"unknown"), "damaged, at 'unknown'"),
        ("roles.safetensors", lambda raw: raw[:-1], "roles.safetensors is damaged"),
    ],
)
def test_a_damaged_model_is_refused(nominal_run, tmp_path, name, change, message):
    path = shutil.copytree(nominal_run[0], tmp_path / "model") / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ModelError, match=message):
        roles.load(path.parent)


def test_bad_arguments_name_their_cause(nominal_run, small_framenet, tmp_path):
    data, out = write_propositions(tmp_path / "a", 0, 10), ("--out", tmp_path / "out")
    assert "give a test file" in refusal("hierarchical", data, "--spacy", "x", *out)
    assert "spaCy pipeline absent" in refusal("nominal", small_framenet, "--spacy", "absent", *out)
    spacy.blank("en").to_disk(blank := tmp_path / "blank")
    assert "no tagger and no parser" in refusal("nominal", small_framenet, "--spacy", blank, *out)
    again = "nominal", small_framenet, "--spacy", blank, "--out", nominal_run[0]
    assert "holds a finished model" in refusal(*again)
    assert "is no model" in refusal("apply", tmp_path, data)
    data.write_bytes(b"fine\n\xff\n")
    assert "line 2: not UTF-8" in refusal("apply", nominal_run[0], data)
    data.write_text("word " * 5000)
    assert "line 1: a text has 25000 characters" in refusal("apply", nominal_run[0], data)


GERMAN = """# made up
1 Er er PRON PPER Case=Nom 5 nsubj _ _ A1
2 ist sein VERB VAFIN _ 5 cop Y be.01 _
3-4 im _ _ _ _ _ _ _ _
3 in in ADP APPR _ 5 case _ _ _
4 dem der DET ART _ 5 det _ _ _
5 Keller Keller NOUN NN Case=Dat 0 root _ _ A2
6 . . PUNCT $. _ 5 punct _ _ _
"""


def test_heads_become_spans_of_the_written_text(tmp_path):
    (path := tmp_path / "de").write_text(GERMAN.replace(" ", "\t"))
    ((sentence, _),) = read_propositions(path)
    spans = {role: sentence.text[slice(*span)] for role, span in sentence.annotations[0].roles}
    assert spans == {"A1": "Er", "A2": "im Keller"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5 nsubj _ _ A1", "5 nsubj _ _", "line 2: 10 columns"),
        ("5 cop", "9 cop", "line 3: the head 9"),
        ("0 root", "1 root", "line 2: the heads above this word form a cycle"),
        ("4 dem", "7 dem", "line 6: expected word 4"),
        ("# made up", "text", "line 1: expected at least 10"),
    ],
)
def test_a_bad_propositions_file_is_refused_by_line(tmp_path, old, new, message):
    (path := tmp_path / "de").write_text(GERMAN.replace(old, new).replace(" ", "\t"))
    assert message in refusal("hierarchical", path, path, "--spacy", "x", "--out", tmp_path)


def test_selection_takes_the_pair_that_decides_and_leaves_noise():
    def answered(seed):
        rng = random.Random(seed)
        columns = {name: rng.choices("01", k=300) for name in ("a", "b", "noise")}
        answers = [str(a == b) for a, b in zip(columns["a"], columns["b"], strict=True)]
        options = [("True", "False")] * 300
        questions = linear.Questions(lambda name: linear.hashed(columns[name]), options)
        return linear.Answered(questions, answers)

    learner = linear.Learner(answered(0), answered(1))
    assert selection.select(learner, ["a", "noise", "a+b", "b", "a+noise"]) == ["a+b"]


def test_the_threshold_keeps_the_wanted_recall():
    scores, true = np.array([0.9, 0.4, 0.3, 0.2, 0.1]), np.array([1, 1, 0, 1, 1], bool)
    assert selection.threshold_for_recall(scores, true, 0.75) == 0.2
    assert selection.threshold_for_recall(scores, true, 1.0) == 0.1


def test_reranking_forbids_only_a_repeated_core_role():
    scores = [{"Agent": -0.1, "Theme": -2.0}, {"Agent": -0.5, "Theme": -0.9}]
    assert rerank(scores, {"Agent", "Theme"}) == ("Agent", "Theme")
    assert rerank(scores, {"Theme"}) == ("Agent", "Agent")
    assert rerank([{"Agent": 0.0}] * 2, {"Agent"}) == ("Agent", "Agent")


def test_the_p_value_is_that_of_a_sign_test_with_one_item_a_sentence():
    ours, theirs = (
        Tally(np.array([(r, 1.0, 1.0) for r in s])) for s in ([1] * 9, [0] * 5 + [1] * 4)
    )
    assert ours.p_value(theirs) == pytest.approx(2 / 2**5, abs=0.01)
    assert ours.p_value(ours) == 1
