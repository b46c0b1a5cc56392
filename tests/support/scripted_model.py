"""A model on 127.0.0.1 for real coding agents. It makes the tool calls that it was given in turn, and then answers.

It speaks the streaming forms of OpenAI's Responses, Gemini's and Anthropic's APIs.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel:
    def __init__(self):
        self.calls, self.answer = [], "Done."
        self.requests = []
        """The bodies of those that offered tools. The others are side questions, such as for a title."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def sent(self, index):
        return json.dumps(self.requests[index], ensure_ascii=False)

    def events(self, path, request):
        call = None
        if request.get("tools"):
            self.requests.append(request)
            call = self.calls.pop(0) if self.calls else None
        speak = _openai if "/responses" in path else _anthropic if "/messages" in path else _gemini
        return speak(f"n{len(self.requests)}", call, self.answer)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (request.get("stream") or "streamGenerateContent" in self.path):
            return self.send_error(404)
        events = self.server.model.events(self.path, request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def do_CONNECT(self):
        """As the agents' proxy it lets nothing through."""
        self.send_error(403)

    def log_message(self, *_):
        pass


def _openai(number, call, answer):
    """A call is the item itself, since its fields depend on the kind of tool."""
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    if call:
        item = call | {"call_id": f"call_{number}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": number}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": number, "usage": usage}},
    ]


def _gemini(_number, call, answer):
    content = {"role": "model", "parts": [{"functionCall": call} if call else {"text": answer}]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def _anthropic(number, call, answer):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["args"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": number, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
