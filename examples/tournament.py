"""Open a Conquest match, play a fight for both players, then export its log and audit it."""

import argparse
import json
import os
import secrets
import sys
from pathlib import Path
from typing import TypeVar

from umpire_client import AuthenticatedClient, Client
from umpire_client.api.conquest_2026 import roll_conquest_2026_clash
from umpire_client.api.trust import add_note, export_match, get_match, open_match, public_keys, verify
from umpire_client.models import (
    ConquestClashRollRequest,
    ConquestMeleeInput,
    ConquestRegiment,
    MatchRequest,
    MatchTicket,
    NoteKind,
    NoteRequest,
    OpenedMatch,
    Problem,
)

from verify_match import VerificationError, verify_log

T = TypeVar("T")
Umpire = Client | AuthenticatedClient


def ok(answer: T | Problem | None) -> T:
    if isinstance(answer, Problem):
        sys.exit(f"{answer.code}: {answer.detail}")
    if answer is None:
        sys.exit("The answer is not one that the spec lists.")
    return answer


def play(umpire: Umpire, match: OpenedMatch) -> None:
    """Stand in for the players' own apps, each of which holds only its own token."""
    regiments = {
        "North": ConquestRegiment(stands=4, clash=2, attacks=4, wounds=4, resolve=3, defence=2),
        "South": ConquestRegiment(stands=3, clash=3, attacks=4, wounds=5, resolve=3, defence=3),
    }
    for turn, (player, opponent) in enumerate([("North", "South"), ("South", "North")] * 2, match.next_turn):
        body = ConquestClashRollRequest(
            input_=ConquestMeleeInput(attacker=regiments[player], defender=regiments[opponent]),
            match=MatchTicket(id=match.id, token=match.tokens[player], turn=turn, nonce=secrets.token_hex(16)),
        )
        record = ok(roll_conquest_2026_clash.sync(client=umpire, body=body))
        print(f"Turn {turn}, {player}: {record.summary}")
        regiments[opponent] = record.outcome.defender_after
        if record.outcome.destroyed:
            break
    for player, kind in ("North", NoteKind.CONFIRM), ("South", NoteKind.CLOSE):
        ok(add_note.sync(match.id, client=umpire, body=NoteRequest(token=match.tokens[player], kind=kind)))


def audit(umpire: Umpire, match_id: str, commitment: str, path: Path) -> None:
    exported = export_match.sync_detailed(match_id, client=umpire)
    log = ok(exported.parsed)
    path.write_bytes(exported.content)

    # The dice, the chains and the signatures are checked here. Only the service can replay the game's rules.
    try:
        head = verify_log(json.loads(exported.content), ok(public_keys.sync(client=umpire)).to_dict(), commitment)
    except VerificationError as error:
        sys.exit(f"Not valid: {error}")
    verdicts = ok(verify.sync(client=umpire, body=log))
    if not verdicts.valid:
        sys.exit(f"Not valid: {json.dumps(verdicts.to_dict())}")
    print(f"The log holds and is {'closed' if head['closed'] else 'open'}. Rolls replayed: {len(verdicts.results)}.")

    if verdicts.log and verdicts.log.review.rules_changed:
        print(f"The rules changed at these turns: {verdicts.log.review.rules_changed}")
    for note in log.notes:
        print(f"{note.player} noted: {note.kind}")
    standing = ok(get_match.sync(match_id, client=umpire))
    for player in standing.players:
        luck = standing.luck[player]
        print(f"{player}'s luck: {luck.successes} successes, {luck.expected:.1f} expected, z = {luck.z:+.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="where to keep the exported log")
    path: Path = parser.parse_args().log
    url, key = os.environ.get("UMPIRE_URL", "http://127.0.0.1:8080"), os.environ.get("UMPIRE_KEY")
    with AuthenticatedClient(url, token=key) if key else Client(url) as umpire:
        terms = MatchRequest(ruleset="conquest-2026", players=["North", "South"], real_dice=False)
        match = ok(open_match.sync(client=umpire, body=terms))
        print(f"Match {match.id}, commitment {match.commitment}")
        play(umpire, match)
        audit(umpire, match.id, match.commitment, path)


if __name__ == "__main__":
    main()
