"""What every engine that talks to a language model has in common."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

# The paper's limit on the length of a reply.
MAX_TOKENS = 256


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


Conversation: TypeAlias = tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Reply:
    """What a language model said, or in `error` why it said nothing. Unknown token counts are 0."""

    text: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    truncated: bool = False
    error: str | None = None


class ChatEngine(Protocol):
    """Answers conversations, up to `concurrency` of them at once from as many threads."""

    name: str
    llm: str
    concurrency: int

    def complete(self, conversation: Conversation) -> Reply:
        """The next message. A failure is a reply with an `error`."""
        ...


def as_json(conversation: Conversation) -> list[dict[str, str]]:
    """A conversation as chat interfaces take it."""
    return [{"role": role, "content": content} for role, content in conversation]


def fingerprint(*parts: object) -> str:
    """A short name for JSON-like values that is the same on every machine. Stored runs rely on it."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def read_completion(body: object) -> Reply:
    """The reply in a Chat Completions response. Servers differ in what they leave out."""
    choice = pick(body, "choices", 0)
    if not isinstance(pick(choice, "message"), dict):
        detail = pick(body, "error", "message") or pick(body, "error") or "it holds no message"
        return Reply(error=f"the response is not a chat completion: {detail}")
    content = pick(choice, "message", "content") or pick(choice, "message", "refusal") or ""
    if isinstance(content, list):
        content = "".join(str(pick(part, "text") or "") for part in content)
    prompt, completion = (pick(body, "usage", f"{side}_tokens") for side in ("prompt", "completion"))
    return Reply(
        str(content),
        prompt if isinstance(prompt, int) else 0,
        completion if isinstance(completion, int) else 0,
        truncated=pick(choice, "finish_reason") in ("length", "content_filter"),
    )


def pick(value: object, *path: str | int) -> object:
    """What lies at `path` in decoded JSON, or None."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
