"""Several charges or items that are read back together, and filed on one yes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

from actions.common.errands import Errand, W
from actions.common.gate import Proposal
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from lib.records import Account
from recourse.understanding.agreement.vocabulary import Act
from recourse.understanding.reading import Request
from recourse.understanding.resolving.picking import at_places


class GroupErrand(Errand[W]):
    """A group is the wish in hand and those queued behind it that `<name>_group_proposal` names."""

    @abstractmethod
    def named_by(self, visit: Visit, request: Request, among: Sequence[str]) -> list[str] | None:
        """None if it describes no record, and empty if it describes none of these."""

    def members(self, turn: Turn) -> list[str]:
        proposal = turn.slots.get(f"{self.name}_group_proposal") or {}
        return [member["subject_id"] for member in proposal.get("members", ())]

    def apart(self, wish: W, members: Sequence[str]) -> tuple[list[W], list[W]]:
        """The members' wishes, and the others'."""
        each = [replace(wish, queued=()), *wish.queued]
        inside = [one for one in each if len(one.shortlist) == 1 and one.shortlist[0] in members]
        return inside, [one for one in each if one not in inside]

    def gather(
        self, turn: Turn, wish: W, first: Proposal, propose: Callable[[W], Proposal | None]
    ) -> list[Proposal]:
        """Those that can be read back with the first. The rest wait for their own turn."""
        policy, group = turn.settings.policy, [first]
        largest = policy.largest_group
        largest = min(largest, policy.largest_spoken_group) if turn.is_a_call else largest
        for further in wish.queued:
            if len(group) < largest and len(further.shortlist) == 1:
                group += filter(None, [propose(further)])
        return group

    def heard(self, visit: Visit, wish: W, message: Message) -> W:
        members = self.members(visit.turn)
        inside, outside = self.apart(wish, members)
        if len(inside) < 2:
            return self.fold(visit, wish, message)
        if not message.answered and message.reading.questions:
            return wish  # To ask about a member is not to pick it.
        group, chosen = {one.shortlist[0]: one for one in inside}, set[str]()
        for request in self.requests(message):
            meant = self._meant(visit, request, members)
            if _rules_out(request):
                group = {at: one for at, one in group.items() if at not in (meant or ())}
            elif request.role == "wanted" and meant == []:
                added = _only(message, replace(request, link="adds"))
                outside += self.fold(visit, inside[0], added).queued
            elif request.role == "wanted":
                changed = self._changed(visit, group, meant or members, _only(message, request))
                is_a_choice = meant and changed == group and (chosen or request.link != "adds")
                group, chosen = changed, chosen | ({*meant} if meant and is_a_choice else set())
        kept = [one for at, one in group.items() if at in chosen or not chosen]
        first, *rest = [*kept, *outside] or [self.shape()]
        return replace(first, queued=tuple(rest))

    def leaves_one_out_unnamed(self, visit: Visit, message: Message) -> bool:
        """As in "no, not that one", which refuses neither all of them nor any in particular."""
        members, requests = self.members(visit.turn), self.requests(message)
        excluded = [r for r in requests if r.role == "excluded" and r.mention.pointer != "all"]
        is_refusal = {"refrains", "takes_back"} & set(message.reading.signals)
        return bool(excluded and not is_refusal) and all(
            self._meant(visit, request, members) is None for request in requests
        )

    def _meant(self, visit: Visit, request: Request, members: list[str]) -> list[str] | None:
        said = request.mention
        places = said.places or ([] if said.position is None else [said.position])
        named = self.named_by(visit, request, members)
        return at_places(members, places) or (
            None if said.pointer == "all" and not named else named
        )

    def _changed(
        self, visit: Visit, group: dict[str, W], meant: Sequence[str], message: Message
    ) -> dict[str, W]:
        """With the reason or remedy that the message gives, for the members that it means."""
        (request,) = message.reading.requests
        if not (request.reason or request.remedy or request.quantity):
            return group
        bare = replace(request.mention, position=None, places=(), pointer=None)
        message = _only(message, replace(request, mention=bare, link="replaces"))
        heard = {at: self.fold(visit, group[at], message) for at in meant if at in group}
        return group | {
            at: replace(one, queued=())
            for at, one in heard.items()
            if one.shortlist == (at,) and self.essence(one) != self.essence(group[at])
        }


def _rules_out(request: Request) -> bool:
    return request.role == "excluded" or request.reason == "made" or request.remedy == "keep"


def _only(message: Message, request: Request) -> Message:
    return message.read_as(replace(message.reading, requests=(request,), reason=None))


def as_one(members: Sequence[Proposal], act: Act, shown: dict[str, object]) -> Proposal:
    """Its account holds what every member's does, for when the service is down at the yes."""
    held = {
        name: tuple(record for member in members for record in getattr(member.account, name))
        for name in ("charges", "items", "variants")
    }
    first = members[0]
    account = Account(first.account.customer, **held)
    return Proposal(account, first.subject_id, first.subject, act, shown=shown, members=(*members,))
