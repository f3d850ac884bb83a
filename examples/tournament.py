"""Open a refereed Conquest match, follow it while its players fight, rule on their dispute, and audit its log."""

import argparse
import json
import os
import secrets
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

import httpx
from umpire_client import AuthenticatedClient, Client
from umpire_client.api.conquest_2026 import roll_conquest_2026_clash
from umpire_client.api.trust import (
    add_note,
    begin_round,
    export_match,
    get_match,
    get_units,
    open_match,
    public_keys,
    verify,
)
from umpire_client.models import (
    ConquestClashRollRequest,
    ConquestMeleeInput,
    MatchRequest,
    MatchRequestUnitsType0,
    MatchTicket,
    NoteKind,
    NoteRequest,
    OpenedMatch,
    Problem,
    RoundRequest,
)

from verify_match import VerificationError, verify_log

T = TypeVar("T")
Umpire = Client | AuthenticatedClient

# In place of its lines, a player may have the answer of /v1/armies for a list's file.
ARMIES = {"North": ["Raiders: 6 stands C2 A4 W5 R3 D2"], "South": ["Spears: 5 stands C3 A4 W5 R3 D3, Shield"]}


def ok(answer: T | Problem | None) -> T:
    if isinstance(answer, Problem):
        sys.exit(f"{answer.code}: {answer.detail}")
    if answer is None:
        sys.exit("The answer is not one that the spec lists.")
    return answer


def open_table(umpire: Umpire) -> OpenedMatch:
    """Open a refereed match with both lists enrolled. With the same key, a request whose answer was lost is safe."""
    terms = MatchRequest(
        ruleset="conquest-2026",
        players=list(ARMIES),
        label="Round 1, table 4",
        referee=True,
        real_dice=False,
        units=MatchRequestUnitsType0.from_dict(ARMIES),
    )
    return ok(open_match.sync(client=umpire, body=terms, idempotency_key=str(uuid.uuid4())))


def play(umpire: Umpire, match: OpenedMatch) -> None:
    """Stand in for the players' own apps, each of which holds only its own token."""
    north, south = match.tokens["North"], match.tokens["South"]
    strikes = [(north, "@Raiders", "@Spears"), (south, "@Spears", "@Raiders")]
    for turn, (token, attacker, defender) in enumerate(strikes * 2, match.next_turn):
        if turn == 3:
            ok(begin_round.sync(match.id, client=umpire, body=RoundRequest(token=token)))
        body = ConquestClashRollRequest(
            input_=ConquestMeleeInput(attacker=attacker, defender=defender),
            match=MatchTicket(id=match.id, token=token, turn=turn, nonce=secrets.token_hex(16)),
        )
        ok(roll_conquest_2026_clash.sync(client=umpire, body=body))
    dispute = NoteRequest(token=south, kind=NoteKind.DISPUTE, turn=3, text="Only two stands were in contact")
    ok(add_note.sync(match.id, client=umpire, body=dispute))


def follow(umpire: Umpire, match_id: str) -> Iterator[tuple[str, Any]]:
    """Yield the kind and the data of each event, and resume after the last whenever the stream is cut."""
    last = "0"
    for attempt in range(10):
        time.sleep(attempt)
        with (
            suppress(httpx.TransportError),
            umpire.get_httpx_client().stream(
                "GET", f"/v1/matches/{match_id}/events", headers={"Last-Event-ID": last}, timeout=60
            ) as stream,
        ):
            event: dict[str, str] = {}
            for line in stream.iter_lines():
                field, _, value = line.partition(": ")
                event[field] = value
                if not line and "data" in event:
                    last = event["id"]
                    yield event["event"], json.loads(event.pop("data"))
    sys.exit("The match can no longer be followed.")


def referee(umpire: Umpire, match: OpenedMatch) -> None:
    """Follow the match until a dispute comes. Then rule on it, give the result and close the match."""
    token = ok(match.referee_token or None)
    for kind, entry in follow(umpire, match.id):
        if kind == "roll":
            print(f"Turn {entry['match']['turn']}, {entry['match']['player']}: {entry['summary']}")
        elif entry["kind"] == "dispute":
            print(f"{entry['player']} disputes turn {entry['turn']}: {entry['text']!r}")
            ruling = NoteRequest(token=token, kind=NoteKind.RULING, turn=entry["turn"], text="The roll stands")
            ok(add_note.sync(match.id, client=umpire, body=ruling))
            break
    for name, unit in ok(get_units.sync(match.id, client=umpire)).units.additional_properties.items():
        print(f"{unit.player}'s {name}: {unit.summary}")
    for note in NoteRequest(token, NoteKind.RESULT, text="A draw"), NoteRequest(token, NoteKind.CLOSE):
        ok(add_note.sync(match.id, client=umpire, body=note))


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

    for what, numbers in ok(verdicts.log or None).review.to_dict().items():
        if numbers:
            print(f"To review, {what}: {numbers}")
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
        match = open_table(umpire)
        print(f"Match {match.id}, commitment {match.commitment}")
        Thread(target=play, args=(umpire, match)).start()
        referee(umpire, match)
        audit(umpire, match.id, match.commitment, path)


if __name__ == "__main__":
    main()
