"""Refereed matches with enrolled units and rounds. No fault may lose a unit's wounds or count them twice."""

import json
from dataclasses import dataclass, field

from cluster import Client, Json, expect

CLASH = "/v1/rulesets/conquest-2025/clash"
PLAYERS = ("North", "South")
TURNS_A_MATCH, TURNS_A_ROUND = 300, 10
# A wall outlasts its match by far.
STANDS, WOUNDS = 1000, 4
UNITS = {"raiders": "3 stands C3 A6 W4 R3 D2", "wall": f"{STANDS} stands C2 A1 W{WOUNDS} R3 D2"}


def wounds_lost(wall: Json) -> int:
    return int((STANDS - wall["stands"]) * WOUNDS + wall["wounds_taken"])


def wounds_dealt(records: list[Json]) -> dict[str, int]:
    """By wall."""
    dealt = {f"{player} wall": 0 for player in PLAYERS}
    for record in records:
        dealt[record["match"]["units"][1]["name"]] += record["outcome"]["wounds_removed"]
    return dealt


@dataclass
class Match:
    opened: Json
    turns: list[Json] = field(default_factory=list)
    round: int = 1
    closed: bool = False

    @property
    def path(self) -> str:
        return f"/v1/matches/{self.opened['id']}"

    def check_units(self, units: Json, records: list[Json]) -> None:
        for name, dealt in wounds_dealt(records).items():
            if (lost := wounds_lost(units[name]["unit"])) != dealt:
                raise ValueError(f"{name} has lost {lost} wounds in {len(records)} turns that dealt it {dealt}")


class Referee:
    """Plays one match after another. Each step that gets a 503 is sent again by the next call."""

    def __init__(self) -> None:
        self.matches: list[Match] = []
        self.turns_refused = 0

    def play(self, client: Client, _: int) -> None:
        if not self.matches or self.matches[-1].closed:
            self.open(client)
        elif len((match := self.matches[-1]).turns) == TURNS_A_MATCH:
            self.close(client)
        elif len(match.turns) == match.round * TURNS_A_ROUND:
            self.begin_round(client, match)
        else:
            self.take_turn(client, match)

    def open(self, client: Client) -> None:
        units = {player: {f"{player} {name}": unit for name, unit in UNITS.items()} for player in PLAYERS}
        terms = {"ruleset": "conquest-2025", "players": PLAYERS, "referee": True, "units": units}
        if opened := attempt(client, "/v1/matches", terms):
            self.matches.append(Match(opened))

    def close(self, client: Client) -> bool:
        match = self.matches[-1]
        note = {"token": match.opened["referee_token"], "kind": "close"}
        match.closed = match.closed or attempt(client, f"{match.path}/notes", note) is not None
        return match.closed

    def begin_round(self, client: Client, match: Match) -> None:
        asked = {"token": match.opened["referee_token"], "round": match.round + 1}
        if attempt(client, f"{match.path}/rounds", asked) and (kept := attempt(client, f"{match.path}/units")):
            match.round += 1
            if kept["round"] != match.round:
                raise ValueError(f"the round is {kept['round']}, not {match.round}")
            match.check_units(kept["units"], match.turns)

    def take_turn(self, client: Client, match: Match) -> None:
        turn = len(match.turns) + 1
        player, enemy = PLAYERS[turn % 2], PLAYERS[1 - turn % 2]
        ticket = {"id": match.opened["id"], "token": match.opened["tokens"][player], "turn": turn, "nonce": f"n{turn}"}
        body = {"input": {"attacker": f"@{player} raiders", "defender": f"@{enemy} wall"}, "match": ticket}
        if (record := attempt(client, CLASH, body)) is None:
            self.turns_refused += 1
            return
        match.turns.append(record)
        # As a player whose answer was lost would. The proxy may send it to the other instance.
        if turn % 3 == 0 and attempt(client, CLASH, body) not in (None, record):
            raise ValueError(f"turn {turn} had another answer when it was sent again")

    def audit(self, client: Client, match: Match) -> Json:
        """Gives the log, which must verify and have each answered turn, each round once, and the units' losses."""
        log = client.ok(f"{match.path}/rolls")
        if log["rolls"][: len(match.turns)] != match.turns or not client.ok("/v1/verify", log)["valid"]:
            raise ValueError("its log is not what was answered")
        rounds = [note["round"] for note in log["notes"] if note["kind"] == "round"]
        # The answer to the last may have been a 503.
        if rounds not in (list(range(2, match.round + more)) for more in (1, 2)):
            raise ValueError(f"its log has the rounds {rounds}, and {match.round} were played")
        match.check_units(client.ok(f"{match.path}/units")["units"], log["rolls"])
        return log


def attempt(client: Client, path: str, body: Json | None = None) -> Json | None:
    """Gives None for a 503."""
    answer = client.send(path, body)
    return json.loads(answer[1]) if expect(answer, {200, 503}) == 200 else None
