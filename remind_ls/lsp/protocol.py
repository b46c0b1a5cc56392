"""pygls's protocol, changed so that every request gets a reply and no handler blocks the reader.

Messages are read and handled in order on one thread. A handler with slow work to do returns a `Future`,
which is answered when it is done and can be cancelled until it starts.
"""

import json
import logging
import secrets
import threading
from concurrent.futures import Future
from typing import Any, BinaryIO

from cattrs import transform_error
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.limits import MEGABYTE, LimitError

logger = logging.getLogger(__name__)

_MESSAGE_LIMIT = 256 * MEGABYTE


class Protocol(LanguageServerProtocol):
    initialized = False
    exited = False

    def _register_builtin_features(self) -> None:
        # The other built-in handlers keep a text buffer that splits lines wrongly.
        self.fm.add_builtin_feature(lsp.INITIALIZE, self.lsp_initialize)

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> None:
        self._output = writer
        self._output_lock = threading.Lock()
        while not self.exited:
            body = _read_message(reader)
            if body is None:
                return
            try:
                message = json.loads(body.decode(errors="replace"))
            except (ValueError, RecursionError) as error:
                self._refuse(None, lsp.ErrorCodes.ParseError, f"not valid JSON: {error}")
                continue
            if isinstance(message, dict) and isinstance(message.get("id"), int | str | None):
                self._receive(message)
            else:
                self._refuse(None, lsp.ErrorCodes.InvalidRequest, "a message must be an object with a simple id")

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def _receive(self, message: dict[str, Any]) -> None:
        method = message.get("method")
        request_id = message.get("id")
        if not isinstance(method, str):
            if "result" in message or "error" in message:
                self._receive_response(message)
            else:
                self._refuse(request_id, lsp.ErrorCodes.InvalidRequest, "the message has no method")
            return
        if method == lsp.EXIT:
            self.exited = True
            return
        refusal = self._refusal(method)
        if refusal:
            if request_id is not None:
                self._refuse(request_id, *refusal)
            return
        try:
            self._dispatch(request_id, method, self._params(method, message.get("params")))
        except Exception as error:
            self._fail(request_id, error)

    def _dispatch(self, request_id: int | str | None, method: str, params: Any) -> None:
        if method == lsp.INITIALIZE and request_id is not None:
            self.initialized = True
            self._handle_request(request_id, method, params)
        elif method == lsp.CANCEL_REQUEST:
            pending = self._request_futures.get(params.id)
            if pending:
                pending.cancel()
        else:
            if method == lsp.SHUTDOWN:
                self._shutdown = True
            self._answer(request_id, self.fm.features[method](params))

    def _refusal(self, method: str) -> tuple[int, str] | None:
        """The error's code and message, if this method cannot be served now."""
        if method == lsp.INITIALIZE:
            return (lsp.ErrorCodes.InvalidRequest, "already initialized") if self.initialized else None
        if not self.initialized:
            return lsp.ErrorCodes.ServerNotInitialized, "initialize must come first"
        if method in (lsp.CANCEL_REQUEST, lsp.TEXT_DOCUMENT_DID_CHANGE):  # Commands in hand still need these.
            return None
        if self._shutdown:
            return lsp.ErrorCodes.InvalidRequest, "the server has been shut down"
        return None if method in self.fm.features else (lsp.ErrorCodes.MethodNotFound, f"unknown method {method}")

    def _params(self, method: str, given: object) -> Any:
        kind: Any = lsp.METHOD_TO_TYPES[method][2]
        try:
            return None if kind is None else self._converter.structure({} if given is None else given, kind)
        except Exception as error:
            raise UsageError(f"bad params for {method}: {'; '.join(transform_error(error))}") from None

    def _receive_response(self, message: dict[str, Any]) -> None:
        """Results stay plain JSON, so one that a client shapes oddly cannot leave a caller waiting."""
        future = self._request_futures.pop(message.get("id", ""), None)
        self._result_types.pop(message.get("id", ""), None)
        if future and future.set_running_or_notify_cancel():
            error = message.get("error")
            if error:
                future.set_exception(RemindError(str(error.get("message") if isinstance(error, dict) else error)))
            else:
                future.set_result(message.get("result"))

    def _answer(self, request_id: int | str | None, result: object) -> None:
        if request_id is None:
            return
        if not isinstance(result, Future):
            self._send_data({"jsonrpc": "2.0", "id": request_id, "result": result})
            return

        def finish(future: Future[object]) -> None:
            self._request_futures.pop(request_id, None)
            if future.cancelled():
                self._refuse(request_id, lsp.LSPErrorCodes.RequestCancelled, "cancelled")
                return
            try:
                self._answer(request_id, future.result())
            except Exception as error:
                self._fail(request_id, error)

        self._request_futures[request_id] = result
        result.add_done_callback(finish)

    def _fail(self, request_id: int | str | None, error: Exception) -> None:
        code: int = lsp.LSPErrorCodes.RequestFailed
        text = str(error)
        if isinstance(error, UsageError | NotFoundError):
            code = lsp.ErrorCodes.InvalidParams
        elif not isinstance(error, RemindError | OSError | JsonRpcException):
            logger.error("A handler failed", exc_info=error)
            code, text = lsp.ErrorCodes.InternalError, f"internal error: {error!r}"
        if request_id is None:
            self.notify(lsp.WINDOW_LOG_MESSAGE, lsp.LogMessageParams(lsp.MessageType.Error, text))
        elif isinstance(error, RemindError) and error.code:
            self._refuse(request_id, code, text, {**error.fields, "code": error.code})
        else:
            self._refuse(request_id, code, text)

    def _refuse(self, request_id: int | str | None, code: int, message: str, data: object = None) -> None:
        error: dict[str, object] = {"code": code, "message": message}
        if data is not None:
            error["data"] = data
        self._send_data({"jsonrpc": "2.0", "id": request_id, "error": error})

    def tell(self, method: str, params: object) -> None:
        """Send a notification that the protocol does not define."""
        self._send_data({"jsonrpc": "2.0", "method": method, "params": params})

    def ask(self, method: str, params: object) -> Future[Any]:
        """Send a request that the protocol does not define."""
        request_id = secrets.token_hex(8)
        future = Future[Any]()
        self._request_futures[request_id] = future
        self._result_types[request_id] = None
        self._send_data({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        return future

    def _send_data(self, data: Any) -> None:
        """Safe on any thread. A result that cannot be encoded raises, so that its request is answered."""
        body = json.dumps(data, default=self._serialize_message, separators=(",", ":")).encode()
        with self._output_lock:
            try:
                self._output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
                self._output.flush()
            except (OSError, ValueError):
                self.exited = True  # The editor is gone.

    def abandon_requests(self) -> None:
        """Release whoever waits for an editor that will not answer any more."""
        for request_id in list(self._result_types):
            self._receive_response({"id": request_id, "error": "the editor has gone"})


def _read_message(reader: BinaryIO) -> bytes | None:
    length = None
    while line := reader.readline(_MESSAGE_LIMIT):
        name, _, value = line.partition(b":")
        if name.strip().lower().endswith(b"content-length") and value.strip().isdigit() and len(value) < 100:
            length = int(value)
        elif not line.strip() and length is not None:
            return reader.read(length)
        if len(line) == _MESSAGE_LIMIT or (length or 0) > _MESSAGE_LIMIT:
            raise LimitError(f"a message on standard input is over the limit of {_MESSAGE_LIMIT // MEGABYTE} MB")
    return None
