import pytest
from built import Radio, event

from streamproc.language import plans
from streamproc.review import topics
from streamproc.review.odds import WEIGHTS, look_again
from streamproc.review.terms import terms_of

NOT_HEARD = ("not_heard", None)


@pytest.fixture
def radio():
    radio = Radio()
    search = radio.order(60, "E1", "Engine 1, give me a primary on the second floor.")
    radio.reply(65, search, "task.accepted", "Will do.")
    vent = radio.order(70, "L3", "Ladder 3, open the skylights.")
    radio.reply(75, vent, "task.accepted", "Copy.")
    radio.order(80, "E2", "Engine 2, shut off the gas at the street.")
    radio.reply(400, vent, "task.done", "The skylights are open.")
    radio.say(600, "IC: All units, give me a PAR.", "par.requested", act="Request")
    radio.say(700, "E1: It's all knocked.", event("benchmark", what="fire_out"))
    return radio


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("T+1,Engine 1,Searches the second floor,2", ("met", "65")),
        ("T+1,E2 / Engine one,Sucht das Obergeschoss ab,2", ("met", "65")),
        ("T+1,Incident Commander,Assigns a search,2", ("met", "60")),
        ("T+1,Ladder 3,Ventilates,10", ("met", "400")),
        ("T+1,Ladder 3,Ventilates,2", ("late", "400")),
        ("T+1,Ladder 3,Begins ventilation,2", ("met", "75")),
        ("T+1,,Reports ventilation complete,2", ("late", "400")),
        ("T+1,Engine 1,Tells the outcome,,fire_out", ("met", "700")),
        ("T+1,Engine 1,Reports the search complete,20", NOT_HEARD),
        ("T+1,Engine 1,Searches the third floor,2", NOT_HEARD),
        ("T+1,Engine 1,Searches the basement,2", NOT_HEARD),
        ("T+1,Engine 2,Searches the second floor,2", NOT_HEARD),
        ("T+1,Engine 99,Searches the second floor,2", NOT_HEARD),
        ("T+1,Command,Asks police to close the street,2", NOT_HEARD),
        ("T+20,Command,Conducts a roll call,2", ("unsure", "600")),
    ],
)
def test_verdicts(radio, model, row, expected):
    assert radio.verdicts(model, f"1,{row}") == [expected]


def test_an_order_without_a_reply_fulfils_nothing_but_is_shown(radio, model):
    (found,) = radio.review(model, "1,T+1,Engine 2,Isolates the gas,5").plan
    assert (found.verdict, found.basis, found.heard.id) == ("not_heard", "only_ordered", "80")


def test_a_task_that_fails_is_not_met(model):
    radio = Radio()
    order = radio.order(10, "L3", "Ladder 3, vent the roof.")
    radio.reply(15, order, "task.accepted", "Copy.")
    radio.reply(90, order, "task.failed", "We can't get up there.")
    assert radio.verdicts(model, "1,T+0,Ladder 3,Ventilates the roof,5") == [("unsure", "90")]


@pytest.mark.parametrize(
    ("seconds", "kind", "expected"),
    [
        (400, "task.done", ("late", "400")),
        (2000, "task.done", ("met", "15")),
        (60, "task.cancelled", ("unsure", "60")),
        (400, "task.cancelled", ("met", "15")),
    ],
)
def test_a_task_counts_at_its_end_unless_it_was_a_standing_one(model, seconds, kind, expected):
    radio = Radio()
    order = radio.order(10, "E2", "Engine 2, protect the exposure.")
    radio.reply(15, order, "task.accepted", "Copy.")
    radio.reply(seconds, order, kind, "That will be all.")
    assert radio.verdicts(model, "1,T+0,Engine 2,Protects the exposure,3") == [expected]


def test_one_transmission_may_fulfil_two_different_actions(model):
    radio = Radio()
    radio.say(20, "E1: Working fire, we have command.", "finding.fire", "command.taken")
    rows = "1,T+0,Engine 1,Gives a size-up,2", "2,T+0,Engine 1,Establishes command,2"
    assert radio.verdicts(model, *rows) == [("met", "20")] * 2


@pytest.mark.parametrize("action", ["Abgeschlossen?!", "…", "7"])
def test_an_action_without_a_subject_is_not_met(radio, model, action):
    assert radio.verdicts(model, f"1,T+1,Engine 1,{action},2")[0][0] in ("not_heard", "unsure")


def test_the_weights_were_fitted_to_these_signs(radio, model):
    (search,) = radio.review(model, "1,T+1,Ladder 3,Ventilates,2").searches()
    look_again([search], WEIGHTS)
    signs = {name for candidate in search.candidates for name in candidate.signs}
    assert signs | {"read", "vectors"} == WEIGHTS.keys()


@pytest.mark.parametrize("word", ["anfordern", "angefordert", "nachgefordert", "Anforderungen"])
def test_a_german_manner_is_known_in_any_form(word):
    assert [term.manners for term in terms_of(word)] == [{"request"}]


def test_a_compound_keeps_the_part_that_is_not_listed():
    assert [term.subjects for term in terms_of("Acetylenflasche")] == [{"air"}, set()]


def test_one_roll_call_fulfils_only_one_of_two(radio, model):
    rows = (f"{n},T+{n},Command,Conducts a roll call,2" for n in (2, 9))
    assert radio.verdicts(model, *rows) == [NOT_HEARD, ("met", "600")]


def test_names_given_on_the_air_and_a_change_of_command(model):
    radio = Radio()
    radio.say(10, "E1: I have command.", "command.taken")
    radio.say(20, "E1: Ladder 3, you are RIT.", event("unit.named", unit="L3", what="RIT"))
    radio.say(30, "L3: We need a thermal camera.", "resource.requested")
    radio.say(40, "E1: Send me the police.", "resource.requested", act="Request")
    rows = "1,,Rapid intervention team,Asks for a camera,", "2,,IC,Requests law enforcement,"
    assert radio.verdicts(model, *rows) == [("met", "30"), ("met", "40")]


def test_an_unknown_voice_does_not_fulfil_what_another_kind_of_station_should_do(model):
    radio = Radio()
    radio.say(10, "?: Search the cellar.", event("task.ordered", unit="E1"), act="Request")
    radio.say(20, "?: Mayday, mayday.", "mayday")
    rows = (
        "1,,Engine 2,Searches the cellar,",
        "2,,IC,Acknowledges the mayday,",
        "3,,E1,Calls a mayday,",
    )
    assert radio.verdicts(model, *rows) == [NOT_HEARD, NOT_HEARD, ("met", "20")]


def test_a_plan_for_another_time_of_day_is_noticed(radio, model):
    assert radio.review(model, "1,14:00,Engine 1,Searches,2").is_off_schedule
    assert not radio.review(model, "1,10:01,Engine 1,Searches,2").is_off_schedule


def test_every_topic_has_words_in_both_languages():
    english, german = (
        {t for _, t in plans.entries(words)} for words in (plans.english, plans.german)
    )
    used = {*" ".join(topics.EVENT_TOPICS.values()).split(), *topics.COMMON, *topics.KIN}
    used |= topics.PARTIES
    assert english == german >= used
