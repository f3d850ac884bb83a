"""Never run: mypy fails if it accepts a line that is marked as an error."""

from typing import assert_type

from umpire_client import Client
from umpire_client.api.conquest_2026 import roll_conquest_2026_charge_test, roll_conquest_2026_clash
from umpire_client.models import (
    ConquestChargeTestOddsField,
    ConquestClashOddsRequest,
    ConquestClashRecord,
    ConquestClashRollRequest,
    ConquestMeleeInput,
    ConquestRegiment,
)


def requests(client: Client, melee: ConquestMeleeInput) -> None:
    ConquestRegiment(stands=3, atacks=4)  # type: ignore[call-arg]
    ConquestRegiment(stands="three")  # type: ignore[arg-type]
    ConquestMeleeInput(attacker="3 stands C3 A5")  # type: ignore[call-arg]
    ConquestMeleeInput(attacker=melee.attacker, defender=melee.defender, facing="above")  # type: ignore[arg-type]
    ConquestClashOddsRequest(melee, seed="x")  # type: ignore[call-arg]
    ConquestClashOddsRequest(melee, fields=[ConquestChargeTestOddsField.MOVED])  # type: ignore[list-item]
    roll_conquest_2026_charge_test.sync(client=client, body=ConquestClashRollRequest(melee))  # type: ignore[arg-type]


def outcomes(client: Client, body: ConquestClashRollRequest) -> None:
    record = roll_conquest_2026_clash.sync(client=client, body=body)
    print(record.outcome)  # type: ignore[union-attr]
    if isinstance(record, ConquestClashRecord):
        assert_type(record.outcome.stands_lost, int)
        assert_type(record.outcome.defender_after, ConquestRegiment)
        print(record.outcome.moved)  # type: ignore[attr-defined]
