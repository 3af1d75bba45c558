"""OpenAI Batch files: requests out, results in, so that any model anywhere can answer."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pathocl_emf.engines.chat import (
    MAX_TOKENS,
    Conversation,
    Reply,
    as_json,
    fingerprint,
    pick,
    read_completion,
)
from pathocl_emf.engines.defaults import REASONING_TOKENS
from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables.jsonl import read_jsonl
from pathocl_emf.storage import write_atomically

# A batch cannot be told what was refused and try again, so OpenAI's reasoning models are known by name.
_REASONING = re.compile(r"o\d|gpt-([5-9]|\d\d+(?!-turbo)\b)")


def request_id(conversation: Conversation) -> str:
    """A request's name. It depends on the messages alone, so results can come back in any order."""
    return f"pathocl-{fingerprint(conversation)}"


def write_requests(
    path: Path, requests: Mapping[str, Conversation], llm: str, max_tokens: int | None = None
) -> None:
    options = (
        {"max_completion_tokens": max_tokens or REASONING_TOKENS}
        if _REASONING.match(llm)
        else {"temperature": 0, "max_tokens": max_tokens or MAX_TOKENS}
    )
    rows = (
        {
            "custom_id": name,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {"model": llm, "messages": as_json(conversation), **options},
        }
        for name, conversation in requests.items()
    )
    write_atomically(path, "".join(json.dumps(row) + "\n" for row in rows))


def read_results(path: Path) -> Iterator[tuple[str, Reply]]:
    """Each request's name with its reply, which has an `error` where the request failed."""
    for line, row in read_jsonl(path):
        name = row.get("custom_id")
        if not isinstance(name, str) or not ("response" in row or "error" in row):
            raise InputError(path, "is not a Batch result: it needs `custom_id` and `response`", line)
        failure = row.get("error") or pick(row, "response", "body", "error")
        status = pick(row, "response", "status_code")
        if failure or status not in (200, None):
            detail = pick(failure, "message") or failure or f"status {status}"
            yield name, Reply(error=f"the batch request failed: {detail}")
        else:
            yield name, read_completion(pick(row, "response", "body"))
