"""What a template does with its values, which is all that the domain tells of their types."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from jinja2 import nodes

from recourse.wording.templates import JINJA

# ("about", "listed", EACH) is any member of the list `about.listed`.
Value = tuple[str, ...]
EACH = "[]"
_LIST_FILTERS = ("join", "length", "count", "first", "last")
_OF_A_LOOP = ("index", "first", "last", "length")
_HARMLESS = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.Const, nodes.Concat),
    *(nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair, nodes.Slice, nodes.Neg, nodes.Operand),
)
# What a name that the template made stands for. None is anything else, and has no attributes.
_Scope = dict[str, "Value | nodes.Dict | nodes.For | None"]


@dataclass
class Use:
    may_be_empty: bool = False
    may_be_absent: bool = False
    is_a_number: bool = False
    # Those on either side of each comparison.
    numbers: set[int] = field(default_factory=set)
    # A value that ours compares with `codes` is one. `words` are only worth trying too.
    codes: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    compared_with: set[Value] = field(default_factory=set)
    may_exceed: set[Value] = field(default_factory=set)


def dotted(value: Value) -> str:
    return ".".join(part for part in value if part != EACH)


@cache
def usage_of(template: str) -> Usage:
    return Usage(JINJA.parse(template))


class Usage:
    """`beyond` names whatever is more than choosing between words and filling in values.

    Rasa has no sandbox, so this is what keeps a template from Python's internals.
    `operations` are the filters, tests and operators that a team may use only where we do.
    """

    def __init__(self, template: nodes.Template) -> None:
        self.values: dict[Value, Use] = defaultdict(Use)
        self.beyond: list[str] = []
        self.operations: set[str] = set()
        self._read(template, {})
        self.values = dict(self.values)

    def _read(self, node: nodes.Node, scope: _Scope, *, tested: bool = False) -> None:
        if value := self._value(node, scope):
            self.values[value].may_be_empty |= tested
            return
        match node:
            case nodes.If() | nodes.CondExpr():
                self._read(node.test, scope, tested=True)
                self._read_parts(node, scope, "test")
            case nodes.Not():
                self._read(node.node, scope, tested=True)
            case nodes.And() | nodes.Or():
                self._read(node.left, scope, tested=True)
                self._read(node.right, scope, tested=tested)
            case nodes.Compare(ops=[operand]):
                self._compare(node.expr, operand, scope)
                self._read_parts(node, scope)
            case nodes.Assign(target=nodes.Name(name=name)):
                self._assign(name, node.node, scope)
            case nodes.For(target=nodes.Name(name=name), recursive=False):
                member = self._member(node.iter, scope)
                self._read_parts(node, scope | {name: member, "loop": node}, "target", "iter")
            case nodes.Filter(node=nodes.Expr() as listed, args=[] | [_]) if (
                node.name in _LIST_FILTERS and _is_positional(node)
            ):
                self._member(listed, scope)
                self._read_parts(node, scope, "node")
            case (
                nodes.Filter(name="default", node=nodes.Expr() as given)
                | nodes.Test(name="defined" | "undefined", node=given)
            ):
                if value := self._value(given, scope):
                    self.values[value].may_be_absent = True
                self._read_parts(node, scope)
            case nodes.Getitem(arg=nodes.Slice()):
                self._member(node.node, scope)
                self._read(node.arg, scope)
            case (
                nodes.Getitem(node=table, arg=key)
                | nodes.Call(node=nodes.Getattr(node=table, attr="get"), args=[key] | [key, _])
            ) if self._looks_up(table, key, scope):
                self._read(table, scope)
                self._read_parts(node, scope, "node")
            case nodes.Getattr(node=nodes.Name(name=name)) if (
                isinstance(scope.get(name), nodes.For) and node.attr in _OF_A_LOOP
            ):
                pass
            case nodes.Name() if not isinstance(scope[node.name], nodes.For):
                pass
            case nodes.BinExpr(operator=name) | nodes.Test(name=name) | nodes.Filter(name=name) if (
                name not in _LIST_FILTERS
            ):
                self.operations.add(f"`{name}`")
                self._read_parts(node, scope)
            case _:
                if not isinstance(node, _HARMLESS):
                    self.beyond.append(_described(node))
                self._read_parts(node, scope)

    def _read_parts(self, node: nodes.Node, scope: _Scope, *but: str) -> None:
        for part in node.iter_child_nodes(exclude=but):
            self._read(part, scope)

    def _value(self, node: nodes.Node, scope: _Scope) -> Value | None:
        """The value that an expression names, if that is all that it does."""
        match node:
            case nodes.Name():
                found = scope.get(node.name, (node.name,))
                return self._noted(found) if isinstance(found, tuple) else None
            case nodes.Getattr(attr=part) | nodes.Getitem(arg=nodes.Const(value=str(part))):
                whole = self._value(node.node, scope)
                return whole and self._noted((*whole, part))
            case nodes.Getitem(arg=nodes.Const(value=int()) | nodes.Neg(node=nodes.Const())):
                whole = self._value(node.node, scope)
                return whole and self._noted((*whole, EACH))
            case nodes.Call(
                node=nodes.Getattr(node=group, attr="get"), args=[nodes.Const(value=str(part))]
            ) if _is_positional(node) and (whole := self._value(group, scope)):
                self.values[*whole, part].may_be_absent = True
                return (*whole, part)
        return None

    def _noted(self, value: Value) -> Value:
        self.values.setdefault(value, Use())
        return value

    def _member(self, listed: nodes.Node, scope: _Scope) -> Value | None:
        self._read(listed, scope)
        if isinstance(listed, nodes.Getitem) and isinstance(listed.arg, nodes.Slice):
            listed = listed.node
        whole = self._value(listed, scope)
        return whole and self._noted((*whole, EACH))

    def _assign(self, name: str, given: nodes.Node, scope: _Scope) -> None:
        self._read(given, scope)
        stands_for = given if isinstance(given, nodes.Dict) else self._value(given, scope)
        # Which of two branches ran, and so what the name is now, cannot be known here.
        if scope.get(name, stands_for) != stands_for:
            self.beyond.append(f"`{name}` for two different things")
        scope[name] = stands_for

    def _looks_up(self, table: nodes.Node, key: nodes.Node, scope: _Scope) -> bool:
        found = scope.get(table.name) if isinstance(table, nodes.Name) else table
        if not (isinstance(found, nodes.Dict) and (value := self._value(key, scope))):
            return False
        for pair in found.items:
            self._compare_with_constant(value, "eq", pair.key)
        return True

    def _compare(self, left: nodes.Node, operand: nodes.Operand, scope: _Scope) -> None:
        one, other = self._value(left, scope), self._value(operand.expr, scope)
        if one and other:
            self.values[one].compared_with.add(other)
            if operand.op not in ("eq", "ne", "in", "notin"):
                self.values[one].is_a_number = self.values[other].is_a_number = True
            if operand.op == "gt":
                self.values[one].may_exceed.add(other)
        elif one:
            for constant in (operand.expr, *operand.expr.find_all(nodes.Const)):
                self._compare_with_constant(one, operand.op, constant)
        elif other:
            self._compare_with_constant(other, {"gt": "lt", "lteq": "lt"}.get(operand.op, ""), left)

    def _compare_with_constant(self, value: Value, operator: str, constant: nodes.Node) -> None:
        use = self.values[value]
        match constant:
            case nodes.Const(value=str(code)):
                use.codes.add(code)
            case nodes.Const(value=int(number)):
                use.is_a_number = True
                use.numbers |= {number, number - 1 if operator in ("lt", "gteq") else number + 1}


def _is_positional(node: nodes.Filter | nodes.Call) -> bool:
    """With `attribute=`, a filter would follow any path of attributes."""
    return not (node.kwargs or node.dyn_args or node.dyn_kwargs)


def _described(node: nodes.Node) -> str:
    match node:
        case nodes.Filter():
            return f"`{node.name}` with those arguments"
        case nodes.Name():
            return f"`{node.name}`"
        case nodes.Getattr(attr=name) | nodes.Call(node=nodes.Getattr(attr=name)):
            return f"`.{name}`"
        case nodes.Getitem():
            return "a look-up in [ ] that is not by a value"
    return f"Jinja's `{type(node).__name__.lower()}`"
