"""Servers on loopback for the teacher's client: one that misbehaves on request, and llama.cpp's."""

import json
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import numpy as np
import tenacity


@dataclass
class Raw:
    status: int = 200
    body: str = ""
    headers: dict = field(default_factory=dict)


def said(content, finish="stop"):
    return Raw(body=json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish}]}))


def labels(entities, relations=()):
    answer = {
        "entities": [{"name": name, "type": kind} for name, kind in entities],
        "relations": [{"head": head, "type": kind, "tail": tail} for head, kind, tail in relations],
    }
    return said(json.dumps(answer))


class Scripted(ThreadingHTTPServer):
    """Replies from `script` while it lasts, then by `answer(passage)`. "drop", "hang" and "drip" misbehave."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer, self.script, self.root, self.models = answer, [], "/v1", ["small"]
        self.bodies, self.keys, self.closing = [], [], threading.Event()

    def passages(self):
        return [body["messages"][-1]["content"] for body in self.bodies]

    @contextmanager
    def running(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        with self:
            yield self
            self.closing.set()
            self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listing = Raw(body=json.dumps({"data": [{"id": name} for name in self.server.models]}))
        self.reply(listing if self.path == f"{self.server.root}/models" else Raw(404))

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != f"{server.root}/chat/completions":
            return self.reply(Raw(404))
        server.bodies.append(body)
        reply = server.script.pop(0) if server.script else server.answer(body["messages"][-1]["content"])
        with suppress(ConnectionError):
            if reply == "hang":
                server.closing.wait()
            elif reply == "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not server.closing.wait(0.01):
                    self.wfile.write(b" ")
            elif reply != "drop":
                self.reply(reply)

    def reply(self, raw):
        self.server.keys.append(self.headers["Authorization"])
        self.send_response(raw.status)
        for name, value in ({"Content-Length": len(raw.body.encode())} | raw.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass


def write_parrot(path, word):
    """A model that knows no JSON. It says `word` wherever it may, so only the server's grammar can shape its answer."""
    import gguf

    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), word]
    width = 32
    embedding, output = np.zeros((2, len(tokens), width), np.float32)
    # The first dimension carries a fixed liking for each token; the second keeps the word from following itself.
    embedding[:, 0], embedding[-1, 1] = 1, 1
    output[:, 0] = np.random.default_rng(0).uniform(0, 0.1, len(tokens))
    for liking, character in enumerate(',}]{"', 1):
        output[3 + ord(character), 0] = liking
    output[[3 + ord(space) for space in " \t\r\n"], 0] = -1
    output[-1, :2] = 9, -20

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(8192)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(False)
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256, kinds.NORMAL])
    tensors = {"token_embd": embedding, "output": output}
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        tensors[name] = np.ones(width, np.float32)
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}"] = np.zeros((width, width), np.float32)
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(program, model, key):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} --api-key {key} --threads 1 --ctx-size 8192 --chat-template chatml"

    @tenacity.retry(wait=tenacity.wait_fixed(0.1), stop=tenacity.stop_after_delay(60), reraise=True)
    def await_health():
        httpx2.get(f"{url}/health", trust_env=False).raise_for_status()

    with subprocess.Popen([program, "--model", model, *options.split()]) as process:
        try:
            await_health()
            yield url
        finally:
            process.kill()
