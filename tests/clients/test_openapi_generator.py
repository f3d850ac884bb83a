"""The Python client that openapi-generator makes, against the real service."""

import os
import unittest

from openapi_client import (
    ApiClient,
    Configuration,
    Evidence,
    MatchRequest,
    OldWorldApi,
    TrustApi,
    VerifyRequest,
    WarhammerChargeTestRollRequest,
)


class OpenapiGenerator(unittest.TestCase):
    def setUp(self) -> None:
        settings = Configuration(host=os.environ["UMPIRE_URL"], access_token=os.environ["UMPIRE_KEY"])
        self.client = self.enterContext(ApiClient(settings))

    def test_it_verifies_a_record_and_refuses_a_changed_one(self) -> None:
        body = WarhammerChargeTestRollRequest.from_dict({"input": {"charger": {"movement": 4}, "distance": 8}})
        assert body
        record = self.client.sanitize_for_serialization(OldWorldApi(self.client).roll_old_world_charge_test(body))
        changed = record | {"outcome": record["outcome"] | {"moved": 99}}
        evidence = Evidence(VerifyRequest.from_dict({"records": [record, changed]}))
        assert [verdict.valid for verdict in TrustApi(self.client).verify(evidence).results] == [True, False]

    def test_it_verifies_the_log_that_it_exported(self) -> None:
        trust = TrustApi(self.client)
        match = trust.open_match(MatchRequest(ruleset="old-world", players=["North", "South"]))
        verdicts = trust.verify(Evidence(trust.export_match(match.id)))
        assert verdicts.valid
        assert verdicts.log
