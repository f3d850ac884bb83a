// Prints what each Conquest regiment of an army does to each enemy in one clash, from one batch call.

import createClient from "openapi-fetch";
import type { components, paths } from "umpire-api";

type Schemas = components["schemas"];
type Regiment = Schemas["ConquestRegiment"] & { name: string };

const army: Regiment[] = [
  { name: "Spears", stands: 3, clash: 2, attacks: 4 },
  { name: "Greatswords", stands: 3, clash: 3, attacks: 5, special_rules: ["Cleave 2"] },
  { name: "Berserkers", stands: 3, clash: 2, attacks: 6, special_rules: ["Flurry"] },
];
const enemies: Regiment[] = [
  { name: "Levy", stands: 4, wounds: 4, resolve: 2, defence: 1 },
  { name: "Shieldwall", stands: 3, wounds: 4, resolve: 3, defence: 2, special_rules: ["Shield"] },
  { name: "Guard", stands: 3, wounds: 5, resolve: 4, defence: 4 },
];

const { UMPIRE_URL = "http://127.0.0.1:8080", UMPIRE_KEY } = process.env;
const umpire = createClient<paths>({
  baseUrl: UMPIRE_URL,
  headers: UMPIRE_KEY ? { Authorization: `Bearer ${UMPIRE_KEY}` } : {},
});

// A batch may mix games, so its items are loosely typed. The clash's own types narrow them here and in `cell`.
function item(attacker: Regiment, defender: Regiment): Schemas["BatchItem"] {
  const clash: Schemas["ConquestClashOddsRequest"] = {
    input: { attacker, defender },
    fields: ["total_wounds", "broken"],
    strict: true,
  };
  return { ruleset: "conquest-2026", resolution: "clash", odds: true, ...clash };
}

function cell(result: Schemas["BatchResult"]): string {
  if ("error" in result) {
    console.error(result.error.detail);
    process.exitCode = 1;
  }
  const { total_wounds, broken }: Schemas["ConquestClashDistributions"] = "odds" in result ? result.odds : {};
  if (total_wounds?.mean == null || broken?.mean == null) return "-";
  return `${total_wounds.mean.toFixed(1)} (${(100 * broken.mean).toFixed(0)}%)`;
}

function print(heading: string, cells: string[]): void {
  console.log(heading.padEnd(16) + cells.map((text) => text.padStart(14)).join(""));
}

const requests = army.flatMap((attacker) => enemies.map((defender) => item(attacker, defender)));
const { data, error } = await umpire.POST("/v1/batch", { body: { requests } });
if (error) throw new Error(`${error.code}: ${error.detail}`);

const cells = data.results.map(cell);
const headings = enemies.map(({ name }) => name);
print("Wounds (broken)", headings);
for (const { name } of army) print(name, cells.splice(0, enemies.length));
