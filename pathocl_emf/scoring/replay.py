"""An engine that answers from a run's record and from Batch results before it asks a language model."""

import threading
from collections.abc import Callable, Iterable

from pathocl_emf.engines.batch import request_id
from pathocl_emf.engines.chat import ChatEngine, Conversation, Reply
from pathocl_emf.scoring.runs import RunFolder

NO_REPLY = "there is no reply to this prompt yet"


class ReplayEngine:
    """`connect` opens the live engine when a reply is missing. Without it the prompt stays `unanswered`."""

    def __init__(
        self,
        name: str,
        llm: str,
        run: RunFolder | None,
        connect: Callable[[], ChatEngine] | None = None,
        concurrency: int = 1,
    ) -> None:
        self.name, self.llm = name, llm
        self.concurrency = concurrency if connect else 1
        self.unanswered: dict[str, Conversation] = {}
        self._run = run
        self._connect = connect
        self._live: ChatEngine | None = None
        self._lock = threading.Lock()
        self._replies = run.replies() if run else {}
        self.prompted = run.prompted() if run else set()

    def add(self, results: Iterable[tuple[str, Reply]]) -> None:
        """Take replies from elsewhere. A failure never replaces a reply."""
        for request, reply in results:
            known = self._replies.get(request)
            if known is None or known.error is not None:
                self._remember(request, reply)

    def complete(self, conversation: Conversation) -> Reply:
        request = request_id(conversation)
        if self._run and request not in self.prompted:
            self._run.add_prompt(request, conversation)
        self.prompted.add(request)
        reply = self._replies.get(request, Reply(error=NO_REPLY))
        if reply.error is not None and self._connect:
            with self._lock:
                live = self._live = self._live or self._connect()
            reply = live.complete(conversation)
            self._remember(request, reply)
        if reply.error is not None:
            self.unanswered[request] = conversation
        return reply

    def _remember(self, request: str, reply: Reply) -> None:
        self._replies[request] = reply
        if self._run:
            self._run.add_reply(request, reply)
