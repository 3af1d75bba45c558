"""The commands that a plug-in calls: generate, check and explain."""

from collections.abc import Mapping, Sequence
from typing import Any

from lsprotocol import types

from pathocl_emf import api
from pathocl_emf.checking.suites import dialect_of
from pathocl_emf.engines.defaults import Engine
from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.answers import Answer
from pathocl_emf.lsp.comments import comment_at, comments, insertion
from pathocl_emf.lsp.session import Session, path_of
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.reports.answers import answer_row, examples_row
from pathocl_emf.reports.verdicts import verdict_row

GENERATE, CHECK, EXPLAIN = "pathocl.generate", "pathocl.check", "pathocl.explain"


class Commands:
    """Each takes one object, with `model` or the `uri` of an open document."""

    def __init__(self, session: Session, engine: Engine, llm: str | None) -> None:
        self._session, self._engine, self._llm = session, engine, llm

    async def generate(self, arguments: Sequence[Any]) -> Mapping[str, object]:
        request = _request(arguments)
        if isinstance(request.get("line"), int):
            return answer_row(await self._generate_in_place(request))
        model, sentence = await self._model(request), _text(request, "sentence")
        context = None if request.get("context") is None else _text(request, "context")
        return answer_row(await self._answer(model, sentence, context, _dialect(request)))

    async def check(self, arguments: Sequence[Any]) -> Mapping[str, object]:
        request = _request(arguments)
        model, ocl = await self._model(request), _text(request, "ocl")
        return verdict_row(
            await self._session.quick.run(lambda: api.check(model, ocl, dialect=_dialect(request)))
        )

    async def explain(self, arguments: Sequence[Any]) -> Mapping[str, object]:
        request = _request(arguments)
        model, ocl = await self._model(request), _text(request, "ocl")
        reading = await self._session.quick.run(lambda: api.explain(model, ocl, dialect=_dialect(request)))
        if not request.get("examples"):
            return {"reading": reading}
        dialect = Dialect(_dialect(request) or dialect_of(model))
        found = await self._session.slow.run(lambda: examples_row(model, ocl, dialect))
        return {"reading": reading, "examples": found}

    async def _model(self, request: Mapping[str, Any]) -> ClassModel:
        return await self._session.model(path_of(_text(request, "uri" if "uri" in request else "model")))

    async def _answer(
        self, model: ClassModel, sentence: str, context: str | None, dialect: api.DialectName | None
    ) -> Answer:
        engine: api.EngineName = self._engine.value
        llm = self._llm
        return await self._session.slow.run(
            lambda: api.generate(model, sentence, context=context, engine=engine, llm=llm, dialect=dialect)
        )

    async def _generate_in_place(self, request: Mapping[str, Any]) -> Answer:
        uri, model = _text(request, "uri"), await self._model(request)
        before = await self._session.analysis(path_of(uri))
        if (comment := comment_at(before.text, request["line"])) is None:
            raise PathOCLError(f"line {request['line'] + 1} holds no comment with a sentence")
        answer = await self._answer(model, comment.sentence, comment.context, before.dialect.value)
        if answer.ocl is None:
            self._tell(types.MessageType.Warning, f"No constraint: {answer.reason}")
            return answer
        # The user has gone on typing meanwhile, so the comment may have moved.
        now = await self._session.analysis(path_of(uri))
        same = [found for found in comments(now.text) if found.sentence == comment.sentence]
        if not same or now.model is None:
            self._tell(
                types.MessageType.Warning, f"The document has changed. The constraint was: {answer.ocl}"
            )
            return answer
        edit = insertion(now, min(same, key=lambda found: abs(found.first - comment.first)), answer.ocl)
        change = types.ApplyWorkspaceEditParams(types.WorkspaceEdit({uri: [edit]}), "Generate OCL")
        self._session.server.workspace_apply_edit(change)
        other = f" The sentence could also mean: {answer.alternative.reading}" if answer.alternative else ""
        self._tell(types.MessageType.Info, f"{answer.reading}{other}")
        return answer

    def _tell(self, kind: types.MessageType, message: str) -> None:
        self._session.server.window_show_message(types.ShowMessageParams(kind, message))


def _request(arguments: Sequence[Any]) -> Mapping[str, Any]:
    if len(arguments) != 1 or not isinstance(arguments[0], dict):
        raise PathOCLError("a command takes one object, with `model` or `uri`, and `sentence` or `ocl`")
    return arguments[0]


def _text(request: Mapping[str, Any], name: str) -> str:
    if not isinstance(value := request.get(name), str):
        raise PathOCLError(f"the command needs `{name}`, with text")
    return value


def _dialect(request: Mapping[str, Any]) -> Any:
    if request.get("dialect") not in (None, "use", "eclipse"):
        raise PathOCLError("`dialect` must be `use` or `eclipse`")
    return request.get("dialect")
