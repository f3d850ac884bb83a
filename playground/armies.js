// The Armies page: keeps the table of matchups in step with the two lists and the question.

/** @import { Answer } from "./api.js" */
/** @import { Army, Notice, Ruleset, Table, Unit } from "./armies-types.js" */
import { address, Latest, send } from "./api.js";
import { takeLists } from "./armies-lists.js";
import { mapView } from "./armies-map.js";
import { measuresOf, sidesOf } from "./armies-measures.js";
import { questionFor, questionView } from "./armies-question.js";
import { omissions, omittedView, rosterView } from "./armies-roster.js";
import { save, session } from "./armies-session.js";
import { armed, fielded, titleOf } from "./armies-units.js";
import { byId, fill, h } from "./dom.js";
import { toFragment } from "./link.js";
import { announce, noticeList, problemBox } from "./messages.js";
import { named, show } from "./names.js";

const part = (/** @type {string} */ id) => byId(id, HTMLElement);
const map = part("map");
const tables = new Latest();
/** @type {Map<string, Promise<Answer<Ruleset>>>} */
const rulesets = new Map();
/**
 * The last table, which serves for any of the main measures.
 * @type {{request: string, table: Table} | undefined}
 */
let last;
let drawings = 0;

function loaded() {
  return session.armies.filter((army) => army !== null);
}

/** @param {Map<Unit, Notice[]>} found What the table's answer says of each unit, beside what its list did. */
function drawOmitted(found = new Map()) {
  const noticesOf = (/** @type {Unit} */ unit) => [...unit.notices, ...(found.get(unit) ?? [])];
  show(
    part("omitted"),
    h("h2", {}, "Not applied"),
    h("p", { class: "note" }, "The figures leave these out, so a unit may do better or worse on the table."),
    h("div", { class: "pair" }, ...loaded().map((army) => omittedView(army, noticesOf))),
  ).hidden = loaded().length === 0;
  return noticesOf;
}

/**
 * @param {Ruleset} ruleset
 * @param {Table} table
 * @param {Army[]} armies The attacking one first.
 */
function drawTable(ruleset, table, armies) {
  const { name, resolution, input, measure } = questionFor(ruleset);
  const units = armies.map(fielded);
  const found = [table.attackers, table.defenders].flatMap((entrants, side) =>
    entrants.map(({ notices = [] }, index) => /** @type {[Unit, Notice[]]} */ ([units[side][index], notices])),
  );
  const noticesOf = drawOmitted(new Map(found));
  const axes = armies.map((army, side) => ({
    name: army.name,
    units: units[side].map((unit) => ({ title: titleOf(army, unit), omitted: omissions(noticesOf(unit)).length })),
  }));
  const [acting, opposing] = sidesOf(resolution);
  const view = mapView(table, measure, axes, (link, row, column, opening) => {
    const fight = { ...input, [acting.unit]: armed(units[0][row]), [opposing.unit]: armed(units[1][column]) };
    link.href = address("") + toFragment({ ruleset: ruleset.id, resolution: name, request: { input: fight } });
    if (!opening) return;
    session.opened = [row, column];
    // Where nothing can be kept, this tab must stay as it is.
    if (!save()) link.target = "_blank";
  });
  const others = found.flatMap(([, notices]) => notices).filter((notice) => omissions([notice]).length === 0);
  const notices = new Map([...table.notices, ...others].map((notice) => [notice.detail, notice]));
  show(map, ...view, noticeList([...notices.values()]));
  announce(`The table shows: ${measure.title}`);
}

/** @param {Ruleset} ruleset */
async function loadTable(ruleset) {
  tables.cancel();
  save();
  const armies = session.acting ? loaded().reverse() : loaded();
  const [attackers, defenders] = armies.map((army) => fielded(army).map(armed));
  if (attackers.length === 0 || defenders.length === 0) {
    drawOmitted();
    map.inert = false;
    map.ariaBusy = "false";
    return fill(
      map,
      h("p", { class: "problem" }, "Each army needs a unit in the table. Tick one below, or give another list."),
    );
  }
  const { name, resolution, input, measure } = questionFor(ruleset);
  const fields = [...new Set([...measuresOf(resolution).main, measure].flatMap(({ fields }) => fields))];
  const path = `v1/rulesets/${ruleset.id}/${name}/matchups`;
  const body = JSON.stringify({ attackers, defenders, input, fields, estimate: true });
  if (last?.request !== path + body) {
    // The old table stays in place, but its cells are no longer these fights.
    map.inert = true;
    map.ariaBusy = "true";
    /** @type {Answer<Table> | undefined} */
    const answer = await tables.send({ path, body });
    if (!answer) return;
    last = answer.ok ? { request: path + body, table: answer.body } : undefined;
    if (!answer.ok)
      show(
        map,
        problemBox(answer.problem, () => loadTable(ruleset)),
      );
  }
  map.inert = false;
  map.ariaBusy = "false";
  if (last) drawTable(ruleset, last.table, armies);
}

/** @param {Ruleset} ruleset */
function ask(ruleset) {
  const redraw = () => {
    ask(ruleset);
    part("fight").focus();
  };
  show(part("question"), ...questionView(ruleset, loaded(), { redraw, changed: () => loadTable(ruleset) }));
  return loadTable(ruleset);
}

/** @param {Army} army */
function rulesetOf({ ruleset: id }) {
  const answer = rulesets.get(id) ?? send({ path: `v1/rulesets/${id}` });
  rulesets.set(id, answer);
  return answer;
}

async function draw() {
  const drawing = ++drawings;
  tables.cancel();
  save();
  const armies = loaded();
  part("matchups").hidden = true;
  for (const id of ["trouble", "map", "rosters"]) fill(part(id));
  drawOmitted();
  const answers = await Promise.all(armies.map(rulesetOf));
  if (drawing !== drawings) return;
  const games = answers.flatMap((answer) => (answer.ok ? [answer.body] : []));
  const failure = answers.find((answer) => !answer.ok);
  if (failure) {
    rulesets.clear();
    return fill(part("trouble"), problemBox(failure.problem, draw));
  }
  const ready = games.length === 2 && games[0].id === games[1].id;
  show(part("rosters"), ...armies.map((army) => rosterView(army, () => (ready ? loadTable(games[0]) : save()))));
  if (ready) {
    part("matchups").hidden = false;
    fill(part("map-title"), "Matchups", h("small", {}, games[0].title));
    await ask(games[0]);
  } else if (games.length === 2) {
    const title = h("strong", {}, "These lists are of different games or editions, so they cannot fight. Replace one.");
    const each = armies.map(({ name }, side) => h("p", {}, named(name), ` is for ${games[side].title}.`));
    show(part("trouble"), h("div", { class: "problem" }, title, ...each));
  }
}

takeLists(draw);
const [row, column] = session.opened ?? [];
session.opened = undefined;
await draw();
// Back from Play, the reader is on the cell that was opened.
/** @type {HTMLElement | null} */ (map.querySelector(`[data-row="${row}"][data-column="${column}"]`))?.focus();
