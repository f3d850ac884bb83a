// The typescript-fetch client that openapi-generator makes, against the real service.

import assert from "node:assert/strict";
import test from "node:test";
import { Configuration, OldWorldApi, TrustApi, VerifyRequestRecordsInnerFromJSON } from "umpire-fetch/index.js";

const settings = new Configuration({ basePath: process.env.UMPIRE_URL, accessToken: process.env.UMPIRE_KEY });
const trust = new TrustApi(settings);

test("it verifies a record, and refuses a changed one", async () => {
  const { raw } = await new OldWorldApi(settings).rollOldWorldChargeTestRaw({
    warhammerChargeTestRollRequest: { input: { charger: { movement: 4 }, distance: 8 } },
  });
  const record = (await raw.json()) as { outcome: object };
  const changed = { ...record, outcome: { ...record.outcome, moved: 99 } };
  const records = [record, changed].map(VerifyRequestRecordsInnerFromJSON);
  const { results } = await trust.verify({ evidence: { records } });
  assert.deepEqual(
    results.map(({ valid }) => valid),
    [true, false],
  );
});

test("it verifies the log that it exported", async () => {
  const { id } = await trust.openMatch({ matchRequest: { ruleset: "old-world", players: ["North", "South"] } });
  const verdicts = await trust.verify({ evidence: await trust.exportMatch({ id }) });
  assert.ok(verdicts.valid && verdicts.log);
});
