"""The edge to z3: the only module that imports it."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import z3

from pathocl_emf.analysis.encoding.limits import Deadline, OutOfTime, Undecided
from pathocl_emf.analysis.encoding.terms import FUNCTION, VARIABLE, Constant, Node, Sort, Term, sort_of

_WITH_ARRAY = {
    "and": z3.Z3_mk_and,
    "or": z3.Z3_mk_or,
    "+": z3.Z3_mk_add,
    "-": z3.Z3_mk_sub,
    "*": z3.Z3_mk_mul,
    "str.++": z3.Z3_mk_seq_concat,
    "at-most-one": lambda context, count, array: z3.Z3_mk_atmost(context, count, array, 1),
}
_POSITIONAL = {
    "not": z3.Z3_mk_not,
    "ite": z3.Z3_mk_ite,
    "=": z3.Z3_mk_eq,
    "<": z3.Z3_mk_lt,
    "/": z3.Z3_mk_div,
    "div": z3.Z3_mk_div,
    "to_real": z3.Z3_mk_int2real,
    "to_int": z3.Z3_mk_real2int,
    "str.<": z3.Z3_mk_str_lt,
    "str.len": z3.Z3_mk_seq_length,
    "str.substr": z3.Z3_mk_seq_extract,
    "str.indexof": z3.Z3_mk_seq_index,
    "str.prefixof": z3.Z3_mk_seq_prefix,
    "str.suffixof": z3.Z3_mk_seq_suffix,
    "str.contains": z3.Z3_mk_seq_contains,
}
_LONGEST_WAIT_MS = 2**31 - 1


class Solver:
    """A growing set of facts, which can be checked under changing assumptions."""

    def __init__(self) -> None:
        # A context of its own makes a search repeatable, and safe to run beside others.
        self._context = z3.Context()
        self._handle = self._context.ref()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._sorts = {
            Sort.BOOL: z3.BoolSort(self._context),
            Sort.INT: z3.IntSort(self._context),
            Sort.REAL: z3.RealSort(self._context),
            Sort.STRING: z3.StringSort(self._context),
        }
        self._nodes: dict[Node, Any] = {}
        self._constants: dict[tuple[Sort, Constant], Any] = {}

    def add(self, fact: Term, deadline: Deadline) -> None:
        z3.Z3_solver_assert(self._handle, self._solver.solver, self._translate(fact, deadline))

    def check(self, assumptions: Sequence[Term], deadline: Deadline) -> Solution | None:
        """A solution, or None if there is none. Raises `Undecided` if z3 cannot tell."""
        assumed = [z3.BoolRef(self._translate(term, deadline), self._context) for term in assumptions]
        self._solver.set("timeout", min(int(deadline.remaining() * 1000) + 1, _LONGEST_WAIT_MS))
        answer = self._solver.check(*assumed)
        if answer == z3.unknown:
            reason = self._solver.reason_unknown()
            if "interrupted" in reason:
                raise KeyboardInterrupt
            if "timeout" in reason or "cancel" in reason:
                raise OutOfTime
            raise Undecided("its arithmetic or its strings are beyond the solver")
        return Solution(self, self._solver.model()) if answer == z3.sat else None

    def blamed(self, assumptions: Sequence[Term]) -> list[int]:
        """The positions of those assumptions that took part in making the last check fail."""
        core = {term.get_id() for term in self._solver.unsat_core()}
        found = (z3.Z3_get_ast_id(self._handle, self._translate(term)) for term in assumptions)
        return [position for position, identity in enumerate(found) if identity in core]

    def evaluate(self, model: Any, term: Node) -> Constant:
        found = model.eval(z3.ExprRef(self._translate(term), self._context), model_completion=True)
        if term.sort is Sort.BOOL:
            return bool(z3.is_true(found))
        if z3.is_algebraic_value(found):
            found = found.approx(12)
        if term.sort is Sort.STRING and z3.is_string_value(found):
            length = z3.Z3_get_string_length(self._handle, found.ast)
            codes = (ctypes.c_uint * length)()
            z3.Z3_get_string_contents(self._handle, found.ast, length, codes)
            return "".join(map(chr, codes))
        if not z3.Z3_is_numeral_ast(self._handle, found.ast):
            raise Undecided("the solver left a value open")
        number = Fraction(z3.Z3_get_numeral_string(self._handle, found.ast))
        return int(number) if term.sort is Sort.INT else number

    def _translate(self, term: Term, deadline: Deadline | None = None) -> Any:
        if not isinstance(term, Node):
            return self._constant(term)
        done = self._nodes
        stack = [term]
        while stack:
            node = stack[-1]
            waiting = [part for part in node.arguments if isinstance(part, Node) and part not in done]
            if waiting:
                stack += waiting
            elif stack.pop() not in done:
                done[node] = self._kept(self._build(node))
                if deadline and len(done) % 1024 == 0:
                    deadline.remaining()
        return done[term]

    def _build(self, node: Node) -> Any:
        sort = self._sorts[node.sort]
        if node.operator == VARIABLE:
            return z3.Z3_mk_fresh_const(self._handle, "v", sort.ast)
        parts = [self._nodes[p] if isinstance(p, Node) else self._constant(p) for p in node.arguments]
        if node.operator in _POSITIONAL:
            return _POSITIONAL[node.operator](self._handle, *parts)
        if node.operator == "printable":
            letters = z3.Star(z3.Range(" ", "~", self._context))
            return self._kept(z3.Z3_mk_seq_in_re(self._handle, parts[0], letters.ast))
        if node.operator == FUNCTION:
            name, *arguments = node.arguments
            declared = z3.Function(name, *(self._sorts[sort_of(part)] for part in arguments), sort)
            array = (z3.Ast * len(arguments))(*parts[1:])
            return self._kept(z3.Z3_mk_app(self._handle, declared.ast, len(arguments), array))
        return _WITH_ARRAY[node.operator](self._handle, len(parts), (z3.Ast * len(parts))(*parts))

    def _constant(self, value: Constant) -> Any:
        key = sort_of(value), value
        if key not in self._constants:
            if isinstance(value, bool):
                made = (z3.Z3_mk_true if value else z3.Z3_mk_false)(self._handle)
            elif isinstance(value, str):
                codes = (ctypes.c_uint * len(value))(*map(ord, value))
                made = z3.Z3_mk_u32string(self._handle, len(value), codes)
            else:
                made = z3.Z3_mk_numeral(self._handle, str(value), self._sorts[key[0]].ast)
            self._constants[key] = self._kept(made)
        return self._constants[key]

    def _kept(self, made: Any) -> Any:
        z3.Z3_inc_ref(self._handle, made)
        return made


class Solution:
    """Values for all variables."""

    def __init__(self, solver: Solver, model: Any) -> None:
        self._solver = solver
        self._model = model
        self._known: dict[Node, Constant] = {}

    def value(self, term: Term) -> Constant:
        if not isinstance(term, Node):
            return term
        if term not in self._known:
            self._known[term] = self._solver.evaluate(self._model, term)
        return self._known[term]

    def holds(self, term: Term) -> bool:
        return self.value(term) is True

    def integer(self, term: Term) -> int:
        return int(self.value(term))
