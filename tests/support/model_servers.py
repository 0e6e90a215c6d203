"""Servers on loopback: a stand-in for the hub, a scripted chat server, and real ones."""

import hashlib
import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from huggingface_hub import constants

PATIENCE_SECONDS = 120


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body=b"", headers=None, *, length=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content) if length is None else length))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def respond(self):
        with suppress(ConnectionError):  # Tests hang up on purpose.
            self.server.script.respond(self)

    do_GET = do_HEAD = do_POST = respond

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    """Serve `script.respond(request)` at `script.url`. `script.go_on` releases a stalled reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script = script
        script.url = f"http://127.0.0.1:{server.server_port}"
        script.stalled, script.go_on = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield script
        finally:
            script.go_on.set()
            server.shutdown()


def stall(script):
    script.stalled.set()
    script.go_on.wait(PATIENCE_SECONDS)


class Hub:
    def __init__(self):
        self.files = {}
        """By `OWNER/REPOSITORY/FILE`."""
        self.starts = []
        """The offset that each download asked for."""
        self.cut_at = self.stall_at = self.claimed_size = self.refusal = None
        self.takes_ranges = True
        self.corrupts = False

    def respond(self, request):
        path = unquote(urlsplit(request.path).path)[1:]
        if self.refusal:
            return request.reply(self.refusal)
        if path.startswith("api/models/"):
            return request.reply(200, self._tree("/".join(path.split("/")[2:4]) + "/"))
        content = self.files.get(path.replace("/resolve/main/", "/"))
        if content is None:
            return request.reply(404)
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": "0" * 40}
        if request.command == "HEAD":
            return request.reply(200, content, headers, length=self.claimed_size)
        return self._send(request, content[:-1] + b"!" if self.corrupts else content)

    def _tree(self, repository):
        names = [name.removeprefix(repository) for name in self.files if repository in name]
        return [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in names]

    def _send(self, request, content):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        self.starts.append(start)
        start *= self.takes_ranges
        stall_at = self.stall_at
        part = content[start : stall_at or self.cut_at]
        request.reply(206 if start else 200, part, length=len(content) - start)
        if stall_at:
            stall(self)
            request.wfile.write(content[stall_at:])


@contextmanager
def hub_stand_in(monkeypatch, folder):
    """Send the hub's client here, in this process and in its children."""
    with serving(Hub()) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(folder))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield hub


class ChatServer:
    """`answer(body)` gives a completion's text, or a status, body and headers."""

    def __init__(self, answer=lambda body: "Hello.", models=("toy:1b",)):
        self.answer = answer
        self.models = models
        self.ollama_models = None
        """What `/api/tags` lists."""
        self.requests = []
        self.keys = []

    def respond(self, request):
        self.keys.append(request.headers.get("Authorization"))
        if request.path == "/api/tags":
            return request.reply(200 if self.ollama_models else 404, {"models": self.ollama_models})
        if request.command == "GET":
            return request.reply(200, {"data": [{"id": name} for name in self.models]})
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        self.requests.append(body)
        answer = self.answer(body)
        if isinstance(answer, tuple):
            return request.reply(*answer)
        return request.reply(200, {"choices": [{"message": {"content": answer}}]})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def real_server(file, log):
    """The OpenAI-compatible server that comes with llama-cpp-python. Yields its address."""
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --model_alias smol-360m --n_ctx 4096 --verbose false"
    options += " --n_threads 1 --n_threads_batch 1 --logits_all false --use_mlock false"
    command = [sys.executable, "-P", "-m", "llama_cpp.server", "--model", file, *options.split()]
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, env={})
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while b"Uvicorn running" not in log.read_bytes():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def real_ollama(program, file, folder):
    """Ollama with its cloud switched off, serving the file as `smol`. Yields its address."""
    url, log = f"http://127.0.0.1:{free_port()}", folder / "log"
    environment = {"HOME": str(folder), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    recipe = f"FROM {file.resolve()}\nPARAMETER num_thread 1\nPARAMETER num_ctx 512\n"
    (folder / "Modelfile").write_text(recipe)
    with log.open("wb") as output:
        server = subprocess.Popen([program, "serve"], stderr=output, stdout=output, env=environment)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while b"Listening on" not in log.read_bytes():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        create = [program, "create", "smol"]
        subprocess.run(create, cwd=folder, env=environment, check=True, capture_output=True)
        yield url
    finally:
        server.terminate()  # It then ends the process that runs the model.
        server.wait()
        shutil.rmtree(folder / ".ollama")  # It holds a copy of the weights.
