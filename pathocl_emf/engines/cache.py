"""Keeps each reply in the user's cache the moment it arrives, so that nothing is paid for twice."""

import json
from dataclasses import asdict

from pathocl_emf.engines.chat import ChatEngine, Conversation, Reply, fingerprint
from pathocl_emf.storage import cache_dir, read_cached, write_cached


class CachedEngine:
    """`identity` is whatever else than the model's name decides a reply. It is only stored as a hash."""

    def __init__(self, engine: ChatEngine, *identity: object) -> None:
        self.name, self.llm, self.concurrency = engine.name, engine.llm, engine.concurrency
        self._engine = engine
        self._identity = identity

    def complete(self, conversation: Conversation) -> Reply:
        key = fingerprint(self.name, self.llm, self._identity, conversation)
        entry = cache_dir("replies", key[:2], f"{key}.json")
        try:
            return Reply(**json.loads(read_cached(entry) or b""))
        except (ValueError, TypeError):
            reply = self._engine.complete(conversation)
        if reply.error is None:
            write_cached(entry, json.dumps(asdict(reply)))
        return reply
