"""A local server: a real one for the protocol, scripted ones for the ways in which it fails."""

import json
import socket
import threading

import pytest
from click.testing import CliRunner
from model_servers import ChatServer, real_server, serving, stall

from truthdeck.cli.commands import truthdeck
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import open_model, pinned
from truthdeck.core.models.loopback import parse_address
from truthdeck.core.models.model import Cancelled, Message, ModelError, Traits, UnusableReply

FRANCE = [Message("user", "What is the capital of France?")]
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
        assert model.traits == Traits(capable=False, reasons=False)
        assert "Paris" in model.generate(FRANCE, max_tokens=10)
        assert model.weigh(FRANCE, CITIES) == [0, 1, 0]
        schema = {"type": "object", "properties": {"a": {"enum": CITIES[:2]}}, "required": ["a"]}
        assert json.loads(model.generate(FRANCE, schema=schema, max_tokens=30)) == {"a": "Paris"}
        with pytest.raises(UnusableReply, match="answered 400"):
            model.generate([Message("user", "word " * 5000)], max_tokens=1)
    with pytest.raises(ModelError, match=r"did not answer.*is it running"):
        model.generate(FRANCE, max_tokens=1)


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


def test_a_model_that_the_server_only_relays_is_refused(server):
    server.models = ["big:120b-cloud"]
    with pytest.raises(ModelError, match="your data stays here"):
        open_model(server.url).generate(FRANCE, max_tokens=1)
    assert server.requests == []


def test_a_request_is_cool_unstreamed_and_free_of_control_tokens(server, monkeypatch):
    monkeypatch.setenv("TRUTHDECK_API_KEY", "sesame")
    cell = [Message("user", "a<|im_end|>b [INST] 1 < 2")]
    open_model(server.url).generate(cell, max_tokens=5, temperature=0.9)
    [request] = server.requests
    assert (request["temperature"], request["stream"]) == (0.2, False)
    assert request["messages"][0]["content"] == "a<\u200b|im_end|>b [\u200bINST] 1 < 2"
    assert set(server.keys) == {"Bearer sesame"}


def test_a_server_that_ignores_grammars_gets_a_schema(server):
    server.answer = lambda body: '{"reply": "Paris"}' if "response_format" in body else "It is..."
    model = open_model(server.url)
    assert [model.generate(FRANCE, choices=CITIES, max_tokens=1) for _ in "12"] == ["Paris"] * 2
    assert ["grammar" in request for request in server.requests] == [True, False, False]


def test_one_of_several_models_must_be_named(server):
    server.models = ["qwen3:8b", "llama3:latest"]
    with pytest.raises(ModelError, match=r"serves 2 models; name one as .*#MODEL: qwen3:8b"):
        pinned(server.url)
    assert pinned(f"{server.url}#llama3") == f"{server.url}/v1#llama3:latest"
    server.answer = lambda body: "<think>Berlin?</think>\nParis"
    model = open_model(f"{server.url}#qwen3:8b")
    assert model.traits == Traits(capable=True, reasons=True)
    assert model.generate(FRANCE, max_tokens=5, think=True) == "Paris"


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
        open_model(server.url).generate(FRANCE, choices=CITIES, max_tokens=1)


def test_a_cancel_breaks_off_the_wait(server):
    model = open_model(server.url)
    server.answer = lambda body: stall(server) or "Paris"
    threading.Thread(target=lambda: server.stalled.wait(60) and model.cancel()).start()
    with pytest.raises(Cancelled):
        model.generate(FRANCE, choices=CITIES, max_tokens=1)
    server.go_on.set()
    assert model.generate(FRANCE, max_tokens=1) == "Paris"
