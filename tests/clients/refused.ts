// Never run: tsc fails if it accepts a line that is marked as an error.

import type { components } from "umpire-api";
import { umpire } from "./service.js";

type Schemas = components["schemas"];
const CLASH = "/v1/rulesets/conquest-2026/clash";
const input = { attacker: { stands: 3 }, defender: "3 stands W4 R3 D3" };

// @ts-expect-error no such resolution
await umpire.POST("/v1/rulesets/conquest-2026/pursuit", { body: { input } });
// @ts-expect-error no defender
await umpire.POST(CLASH, { body: { input: { attacker: input.attacker } } });
// @ts-expect-error text for a number
await umpire.POST(CLASH, { body: { input: { ...input, attacker: { stands: "three" } } } });
// @ts-expect-error no such facing
await umpire.POST(CLASH, { body: { input: { ...input, facing: "above" } } });
// @ts-expect-error a charge's field
await umpire.POST(`${CLASH}/odds`, { body: { input, fields: ["moved"] } });
// @ts-expect-error a misspelt field
({ stands: 3, atacks: 4 }) satisfies Schemas["ConquestRegiment"];
// @ts-expect-error odds take no seed
({ input, seed: "x" }) satisfies Schemas["ConquestClashOddsRequest"];

const { data, error } = await umpire.POST(CLASH, { body: { input } });
// @ts-expect-error the call may have failed
data.outcome;
if (error) {
  error.code satisfies Schemas["ProblemCode"];
  // @ts-expect-error no such code
  error.code === "bad_input";
} else {
  data.outcome.stands_lost satisfies number;
  await umpire.POST(CLASH, { body: { input: { ...input, defender: data.outcome.defender_after } } });
  // @ts-expect-error a flag, not a number
  data.outcome.broken satisfies number;
  // @ts-expect-error a charge's outcome
  data.outcome.moved;
}

const odds = await umpire.POST(`${CLASH}/odds`, { body: { input, fields: ["broken"] } });
odds.data?.odds.broken?.distribution[0]?.p satisfies number | undefined;
// @ts-expect-error a charge's odds
odds.data?.odds.moved;
