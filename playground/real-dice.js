// Asks for the real dice that the service needs next.

/** @import { Needed } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { button, h } from "./dom.js";
import { dieFace } from "./trail.js";
import { count, words } from "./words.js";

const MOST_FACE_BUTTONS = 20;

/**
 * @param {string} text
 * @param {number} sides
 */
function readFaces(text, sides) {
  // Faces of one digit need nothing between them, which suits a phone's number pad.
  const parts = sides < 10 ? [...text.replace(/[\s,.]/g, "")] : text.split(/[\s,.]+/).filter(Boolean);
  // A d10 shows its ten as 0.
  return parts.map((part) => (sides === 10 && part === "0" ? 10 : Number(part)));
}

/** @param {Needed} needed */
export function instruction({ count: dice, sides, step, side, target, because, hint }) {
  if (dice === 1 && sides === 2) return `${words(side)}: toss a coin, and type 1 for heads or 2 for tails`;
  // Dice that are read together have no target of their own, and the step's text says how they are read.
  const needing =
    target && !hint ? `, needing ${target.value} or ${target.compare === "at_most" ? "less" : "more"}` : "";
  const what = `${words(side)}: ${because ? "re-roll" : "roll"} ${dice} d${sides}`;
  return `${what} (${words(step).toLowerCase()})${needing}${because ? `, for ${because}` : ""}`;
}

/**
 * @param {number} face
 * @param {number} sides
 */
function isFace(face, sides) {
  return Number.isInteger(face) && face >= 1 && face <= sides;
}

/**
 * The faces in the prompt's box that have not been added yet.
 * @param {HTMLElement} tray
 * @param {Needed} needed
 */
export function typedFaces(tray, { sides }) {
  const input = tray.querySelector("#faces");
  return input instanceof HTMLInputElement ? readFaces(input.value, sides).filter((face) => isFace(face, sides)) : [];
}

/**
 * A box and a keypad for some faces.
 * @param {{id: string, title: string, action: string, count: number, sides: number, waits?: boolean}} what
 *   With `waits`, the last tap does not send the faces.
 * @param {(faces: number[]) => void} use
 * @param {Child[]} help
 */
function entry({ id, title, action, count: wanted, sides, waits }, use, ...help) {
  const example = [4, 1, 6].slice(0, wanted).map((face) => Math.min(face, sides));
  const input = h("input", {
    id,
    inputmode: sides < 10 ? "numeric" : "text",
    autocomplete: "off",
    placeholder: `Such as ${example.join(" ")}`,
    "aria-describedby": `${id}-help ${id}-fault`,
  });
  const fault = h("p", { id: `${id}-fault`, class: "fault", role: "alert" });
  const tally = h("output", { class: "tally", for: id, hidden: wanted === 1 });
  const faces = () => readFaces(input.value, sides);

  /** @param {string} [text] */
  function update(text) {
    if (text !== undefined) input.value = text;
    tally.textContent = `${faces().length} of ${wanted}`;
    fault.textContent = "";
  }

  function submit() {
    const all = faces();
    if (all.length === 0 || !all.every((face) => isFace(face, sides))) {
      const apart = sides < 10 ? "" : ", with spaces between them";
      fault.textContent = `Type faces from 1 to ${sides}${apart}${wanted > 1 ? ": each die's own, not a total" : ""}.`;
    } else if (all.length > wanted) {
      fault.textContent = `This step needs ${count(wanted, "die", "dice")}, and you typed ${all.length}.`;
    } else {
      use(all);
    }
  }

  /** @param {number} face */
  function tap(face) {
    update(`${input.value} ${face}`.trim());
    if (faces().length >= wanted && !waits) submit();
  }

  /** @returns {boolean} Whether there was a face to take back. */
  function backspace() {
    const all = faces();
    update(all.slice(0, -1).filter(Number.isFinite).join(" "));
    return all.length > 0;
  }

  const all = Array.from({ length: sides <= MOST_FACE_BUTTONS ? sides : 0 }, (_, index) => index + 1);
  const keys = all.map((face) => button(dieFace(sides, face), () => tap(face), { "aria-label": `Face ${face}` }));
  const back =
    keys.length > 0 && (wanted > 1 || waits) && button("⌫", backspace, { "aria-label": "Backspace", class: "back" });
  const form = h(
    "form",
    { class: "prompt" },
    h("label", { for: id }, title),
    h("div", { id: `${id}-help`, class: "help" }, ...help),
    h("div", { class: "entry" }, input, tally, h("button", { type: "submit", class: "primary" }, action)),
    fault,
    h("div", { class: "keypad" }, ...keys, back),
  );
  input.addEventListener("input", () => update());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  update();
  return { form, backspace };
}

/**
 * @param {Needed} needed
 * @param {(faces: number[]) => void} add
 * @param {boolean} isTurn The last die of a match's turn is logged for good, so no tap sends it by itself.
 */
export function dicePrompt(needed, add, isTurn) {
  return entry(
    { ...needed, id: "faces", title: instruction(needed), action: "Add dice", waits: isTurn },
    add,
    needed.text && h("p", {}, needed.text),
    needed.hint && h("p", {}, h("strong", {}, needed.hint)),
  );
}

/**
 * Opens a prompt below a die, to give it another face.
 * @param {(index: number, face: number) => void} mend
 * @returns {import("./trail.js").Choose}
 */
export function mender(mend) {
  return ({ index, sides, face }, element) => {
    document.querySelector(".mending")?.remove();
    document.querySelector(".die.chosen")?.classList.remove("chosen");
    const close = () => {
      form.remove();
      element.classList.remove("chosen");
      element.focus();
    };
    const what = { id: "mended", title: `Change this ${face} to`, action: "Change", count: 1, sides };
    const { form } = entry(what, ([better]) => mend(index, better));
    form.classList.add("mending");
    form.append(button("Keep it", close, { class: "quiet" }));
    element.classList.add("chosen");
    element.closest(".pool")?.after(form);
    const first = form.querySelector(matchMedia("(pointer: coarse)").matches ? "button" : "input");
    first?.focus();
  };
}
