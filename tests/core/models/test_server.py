"""A local server: a real one for the protocol, scripted ones for the ways in which it fails."""

import math
import socket
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner
from model_servers import ChatServer, real_ollama, real_server, serving, stall
from programs import needs

from truthdeck.cli.commands import truthdeck
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import open_model, pinned
from truthdeck.core.models.loopback import Client, parse_address
from truthdeck.core.models.model import Cancelled, Message, ModelError, Traits, UnusableReply

FRANCE = [Message("user", "What is the capital of France?")]
EXAMPLE = [
    Message("system", "Name the city."),
    Message("user", "The capital of Spain?"),
    Message("assistant", "Madrid"),
]
CITIES = ["Berlin", "Paris", 'Ro"me\\']


@pytest.fixture
def server():
    with serving(ChatServer()) as server:
        yield server


@pytest.fixture
def no_sockets(monkeypatch):
    """Even if the guard were broken, nothing could be looked up or reached."""

    def forbidden(*arguments, **_):
        pytest.fail(f"the network was used: {arguments}")

    monkeypatch.setattr(socket.socket, "connect", forbidden)
    for name in ("create_connection", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(socket, name, forbidden)


@pytest.mark.model
def test_a_real_server_gives_each_kind_of_reply(tiny, tmp_path):
    with real_server(catalogue.file_of(tiny), tmp_path / "log") as url:
        model = open_model(url)
        assert pinned(url) == f"{url}/v1#smol-360m"
        assert model.traits == Traits(capable=False, gives_probabilities=False)
        assert "Paris" in model.generate(FRANCE, max_tokens=10)
        assert model.weigh([*EXAMPLE, *FRANCE], CITIES) == [0, 1, 0]
        with pytest.raises(UnusableReply, match="answered 400"):
            model.generate([Message("user", "word " * 5000)], max_tokens=1)
    with pytest.raises(ModelError, match=r"did not answer.*is it running"):
        model.generate(FRANCE, max_tokens=1)


@pytest.mark.model
def test_a_real_ollama_weighs_as_we_do_and_neither_cuts_nor_relays(tiny, tmp_path, server):
    question = [*EXAMPLE, Message("user", "The capital of Switzerland?")]
    cities = ["Zurich", "Bern", "Geneva"]
    with closing(open_model(tiny)) as ours:
        expected = ours.weigh(question, cities)
    assert max(expected) < 0.95
    with real_ollama(needs("ollama"), catalogue.file_of(tiny), tmp_path) as url:
        model = open_model(url)
        assert model.traits == Traits(capable=False, gives_probabilities=True)
        assert model.weigh(question, cities) == pytest.approx(expected, abs=0.1)
        paris, texas, rome = model.weigh([*EXAMPLE, *FRANCE], ["Paris", "Paris, Texas", "Rome"])
        assert paris > max(texas, rome) and min(texas, rome) > 0
        with pytest.raises(UnusableReply, match="OLLAMA_CONTEXT_LENGTH"):
            model.generate([*question * 40, *FRANCE], max_tokens=1)

        relay = {"model": "smol", "from": "big", "remote_host": server.url, "stream": False}
        assert Client(parse_address(url)).send("/api/create", relay)[0] == 200
        for renamed in (model, open_model(url)):
            with pytest.raises(ModelError, match="your data stays here"):
                renamed.generate(FRANCE, max_tokens=1)
        assert server.keys == []


@pytest.mark.parametrize(
    "address",
    [
        "http://192.0.2.1:11434",
        "https://models.invalid/v1",
        "http://[2001:db8::1]:8080",
        "http://[::ffff:192.0.2.1]",
        "http://0.0.0.0:8080",
        "http://localhost.invalid",
        "http://127.0.0.1.invalid",
        "http://localhost@192.0.2.1",
        "http://192.0.2.1#@localhost",
        "http://",
    ],
)
def test_an_address_that_is_not_loopback_is_refused(no_sockets, address):
    with pytest.raises(ModelError, match="not a loopback address"):
        open_model(address)


@pytest.mark.parametrize("command", [["model", "eval"], ["ask", "hours in May", "--model"]])
def test_commands_refuse_it_too(no_sockets, root, command):
    done = CliRunner().invoke(truthdeck, ["-C", str(root), *command, "http://192.0.2.1:11434"])
    assert done.exit_code == 2
    assert "not a loopback address" in done.stderr


@pytest.mark.parametrize(
    ("typed", "base"),
    [
        ("http://localhost:11434", "http://localhost:11434/v1"),
        ("http://127.0.0.1:8080/v1/", "http://127.0.0.1:8080/v1"),
        ("http://[::1]:8080/v1/chat/completions", "http://[::1]:8080/v1"),
    ],
)
def test_addresses_as_people_paste_them(no_sockets, typed, base):
    assert parse_address(typed).base == base


def test_neither_a_proxy_nor_a_redirect_takes_the_data_elsewhere(server, monkeypatch):
    with serving(ChatServer()) as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.delenv("no_proxy", raising=False)
        server.answer = lambda body: (307, b"", {"Location": f"{elsewhere.url}/v1"})
        with pytest.raises(ModelError, match="redirects, which is not followed"):
            open_model(server.url).generate(FRANCE, max_tokens=1)
        assert (len(server.requests), elsewhere.keys) == (1, [])


@pytest.mark.parametrize(("name", "host"), [("big:120b-cloud", ""), ("mine", "https://a.invalid")])
def test_a_model_that_the_server_only_relays_is_refused(server, name, host):
    server.models, server.ollama_models = [name], [{"name": name, "remote_host": host}]
    with pytest.raises(ModelError, match="your data stays here"):
        open_model(server.url).generate(FRANCE, max_tokens=1)
    assert server.requests == []


def test_a_request_is_greedy_unstreamed_and_free_of_control_tokens(server, monkeypatch):
    monkeypatch.setenv("TRUTHDECK_API_KEY", "sesame")
    cell = [Message("user", "a<|im_end|>b [INST] 1 < 2")]
    open_model(server.url).generate(cell, max_tokens=5)
    [request] = server.requests
    assert (request["temperature"], request["stream"]) == (0, False)
    assert request["messages"][0]["content"] == "a<\u200b|im_end|>b [\u200bINST] 1 < 2"
    assert set(server.keys) == {"Bearer sesame"}


def test_a_server_that_ignores_grammars_gets_a_schema(server):
    server.answer = lambda body: '{"reply": "Paris"}' if "response_format" in body else "It is..."
    model = open_model(server.url)
    assert model.weigh(FRANCE, CITIES) == [0, 1, 0]
    assert not model.traits.gives_probabilities


def completion(content, tokens=(), **more):
    """A reply in which each token is the first of its alternatives."""
    entries = [[{"token": t, "logprob": math.log(p)} for t, p in each.items()] for each in tokens]
    logprobs = {"content": [{**top[0], "top_logprobs": top} for top in entries]}
    return 200, {"choices": [{"message": {"content": content}, "logprobs": logprobs}], **more}


def test_probabilities_follow_the_tokens_where_choices_part(server):
    tokens = [{"Par": 0.3, "The": 0.5, "B": 0.1, "a": 1e-9}, {"is": 0.6, "ma": 0.2}]
    server.answer = lambda body: completion("Paris", tokens)
    weights = open_model(server.url).weigh(FRANCE, ["Paris", "Parma", "Bonn", "Bern", "Oslo"])
    assert weights == pytest.approx([0.75 * 0.75, 0.75 * 0.25, 0.125, 0.125, 0], abs=1e-6)


def test_a_choice_that_the_grammar_forced_is_not_taken_as_certain(server):
    server.answer = lambda body: completion("Paris", [{"Paris": 1e-6, "Sorry": 0.9}])
    assert open_model(server.url).weigh(FRANCE, ["Paris", "Oslo"]) == pytest.approx([0.5, 0.5])


def test_thinking_is_switched_off_whatever_the_model_is_called(server):
    server.answer = lambda body: "Paris" if body.get("reasoning_effort") == "none" else "<think>"
    assert open_model(server.url).generate(FRANCE, max_tokens=5) == "Paris"
    assert [request["max_tokens"] for request in server.requests] == [5]


def test_a_model_that_always_thinks_gets_room_for_it(server):
    server.answer = lambda body: "<think>Hm" + "</think>Paris" * (body["max_tokens"] > 5)
    assert open_model(server.url).generate(FRANCE, max_tokens=5) == "Paris"
    server.answer = lambda body: "<think>Hm"
    with pytest.raises(UnusableReply, match="still thinking"):
        open_model(server.url).generate(FRANCE, max_tokens=5)


def test_a_field_that_the_server_refuses_is_left_out(server):
    refusal = (400, {"error": "reasoning_effort must be low, medium or high"})
    server.answer = lambda body: refusal if "reasoning_effort" in body else "Paris"
    model = open_model(server.url)
    assert [model.generate(FRANCE, max_tokens=5) for _ in range(2)] == ["Paris", "Paris"]
    assert len(server.requests) == 3


def test_a_prompt_that_the_server_cut_is_an_error(server):
    server.answer = lambda body: completion("Paris", usage={"prompt_tokens": 4096})
    with pytest.raises(UnusableReply, match="cut the prompt of 5,000 words"):
        open_model(server.url).generate([Message("user", "word " * 5000)], max_tokens=5)


@pytest.mark.parametrize(
    ("name", "stated", "capable"),
    [
        ("mine", "", False),
        ("mine", "8.2B", True),
        ("mine-70b", "361.82M", False),
        ("a:7b", "", True),
    ],
)
def test_only_a_model_known_to_be_large_is_capable(server, name, stated, capable):
    server.models = [name]
    server.ollama_models = [{"name": name, "details": {"parameter_size": stated}}]
    assert open_model(server.url).traits.capable == capable


def test_one_of_several_models_must_be_named(server):
    server.models = ["qwen3:8b", "llama3:latest"]
    with pytest.raises(ModelError, match=r"serves 2 models; name one as .*#MODEL: qwen3:8b"):
        pinned(server.url)
    assert pinned(f"{server.url}#llama3") == f"{server.url}/v1#llama3:latest"
    server.answer = lambda body: "<think>Berlin?</think>\nParis"
    model = open_model(f"{server.url}#qwen3:8b")
    assert model.traits == Traits(capable=True, gives_probabilities=False)
    assert model.generate(FRANCE, max_tokens=5) == "Paris"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Lyon", "keeps to neither a grammar nor a JSON schema"),
        ((401, {}), "set TRUTHDECK_API_KEY"),
        ((503, {"error": {"message": "Loading model"}}), "is not ready: Loading model"),
        ((500, {"error": "out of memory"}), "answered 500: out of memory"),
        ((200, b"<html>"), "sent no chat completion"),
    ],
)
def test_a_bad_reply_is_a_message(server, answer, cause):
    server.answer = lambda body: answer
    with pytest.raises(ModelError, match=cause):
        open_model(server.url).weigh(FRANCE, CITIES)


def test_a_cancel_breaks_off_the_wait(server):
    model = open_model(server.url)
    server.answer = lambda body: stall(server) or "Paris"
    threading.Thread(target=lambda: server.stalled.wait(60) and model.cancel()).start()
    with pytest.raises(Cancelled):
        model.weigh(FRANCE, CITIES)
    server.go_on.set()
    assert model.generate(FRANCE, max_tokens=1) == "Paris"
