// A list of names or numbers, each a chip that can be changed, switched off or removed.

/** @import { Notice, SpecialRule } from "./types.js" */
/** @import { Field, Model } from "./form.js" */
import { OFF } from "./api.js";
import { labelled, readNumber, written } from "./controls.js";
import { button, fill, h, newId } from "./dom.js";
import { same } from "./json.js";
import { plain } from "./plain.js";
import { shapeOf } from "./schema.js";
import { valueWords, words } from "./words.js";

/** @type {Notice[]} The service's last word on which rules it does not know. */
let unknown = [];

/** @param {string} text */
function letters(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * @param {HTMLElement} form
 * @param {Notice[]} [notices] Without them, the last ones stand.
 */
export function markUnknownRules(form, notices) {
  unknown = notices?.filter(({ code }) => code === "unknown_rule") ?? unknown;
  for (const chip of form.querySelectorAll(".chip-box li")) chip.dispatchEvent(new Event("mark"));
}

/**
 * The suggested name, with the value that was written after the misspelt one.
 * @param {string} text
 * @param {string} suggestion
 */
function corrected(text, suggestion) {
  const value = /\s*(\(.*\)|\b[Dd]?\d[\dDd+]*)\s*$/.exec(text)?.[1];
  return value && !/[\d(]/.test(suggestion) ? `${suggestion} ${value}` : suggestion;
}

/** @param {SpecialRule} rule */
function offered({ name, example, takes_number }) {
  return example ?? (takes_number ? `${name} (1)` : name);
}

/**
 * A closed list changes at each arrow key, so there a choice waits for Enter or for the button.
 * @param {HTMLSelectElement} select
 * @param {() => void} add
 */
function addOnChoice(select, add) {
  let browsing = false;
  const confirm = button(
    "Add",
    () => {
      add();
      confirm.hidden = true;
      select.focus();
    },
    { hidden: true, class: "confirm" },
  );
  select.addEventListener("keydown", (event) => {
    browsing = event.key !== "Enter";
    if (!browsing) confirm.hidden = true;
  });
  select.addEventListener("pointerdown", () => {
    browsing = false;
  });
  select.addEventListener("change", () => {
    if (!browsing) add();
    confirm.hidden = !select.value;
  });
  return confirm;
}

/**
 * @param {Field} field
 * @param {Model} model
 */
export function chipsField(field, model) {
  const { path, name, shape, required } = field;
  const item = shapeOf(shape.items ?? {});
  const areNames = item.type === "string" && !item.enum;
  const rules = path.at(-1)?.endsWith("_rules") ? model.rules : [];
  const read = (/** @type {string} */ text) => (item.type === "string" ? text.trim() : readNumber(text.trim()));
  const values = () => /** @type {unknown[]} */ (model.get(path) ?? shape.default ?? []);
  const chips = h("ul", { "aria-label": name });

  /** @param {unknown[]} list */
  const store = (list) => model.set(path, !required && same(list, shape.default ?? []) ? undefined : list);

  /**
   * @param {unknown} value
   * @param {number} index
   */
  function chip(value, index) {
    const isOff = areNames && String(value).startsWith(OFF);
    const text = item.enum ? valueWords(value) : written(value).slice(isOff ? OFF.length : 0);
    const remove = () => {
      store(values().toSpliced(index, 1));
      draw();
      adder.focus();
    };
    const effect = rules.findLast((rule) => text.toLowerCase().startsWith(rule.name.toLowerCase()))?.effect;
    const input = h("input", { value: text, readonly: Boolean(item.enum), "aria-label": `${name} ${index + 1}` });
    const toggle = h("input", { type: "checkbox", checked: !isOff, "aria-label": `Apply ${text}` });
    // The hidden copy of the text gives the input its width.
    const sizer = h("span", { "data-text": text }, input);
    const verdict = h("small", { id: newId(), hidden: true });
    const element = h(
      "li",
      { title: effect && plain(effect) },
      areNames && h("label", { class: "switch", title: "Untick to try without it" }, toggle),
      sizer,
      button("×", remove, { "aria-label": `Remove ${text}` }),
      verdict,
    );
    const now = () => (toggle.checked ? (read(input.value) ?? "") : OFF + read(input.value));

    function mark() {
      const mine = areNames && toggle.checked ? letters(input.value) : undefined;
      const notice = unknown.find(({ written }) => written !== undefined && letters(written) === mine);
      const better = notice?.suggestion && corrected(input.value, notice.suggestion);
      element.classList.toggle("off", !toggle.checked);
      element.classList.toggle("unknown", Boolean(notice));
      input.setAttribute("aria-describedby", verdict.id);
      verdict.hidden = !notice;
      const accept = () => {
        store(values().with(index, better));
        draw();
        adder.focus();
      };
      fill(verdict, notice && "Not known", better && button(`Use ${better}`, accept, { class: "quiet" }));
    }

    input.addEventListener("input", () => {
      sizer.dataset.text = input.value;
      if (model.get(path) === undefined) store(values().with(index, now()));
      else model.set([...path, String(index)], now());
      mark();
    });
    toggle.addEventListener("change", () => {
      store(values().with(index, now()));
      mark();
    });
    element.addEventListener("mark", mark);
    mark();
    return element;
  }

  const draw = () => fill(chips, ...values().map(chip));
  const options = (item.enum ?? []).map((choice) => h("option", { value: choice }, words(choice)));
  const datalist = rules.length > 0 ? h("datalist", { id: newId() }) : undefined;
  /** @type {HTMLElement & {value: string}} */
  const adder = item.enum
    ? h("select", {}, h("option", { value: "" }, "Add…"), ...options)
    : h("input", { placeholder: "Add…", list: datalist?.id, enterkeyhint: "done" });
  // Hundreds of suggestions for each of a form's lists would take seconds to draw, so a list gets them when it is used.
  const suggest = () => datalist?.append(...rules.map((rule) => h("option", { value: offered(rule) })));
  adder.addEventListener("focus", suggest, { once: true });

  function add() {
    if (!adder.value.trim()) return;
    const value = read(adder.value);
    adder.value = "";
    store([...values(), value]);
    chips.append(chip(value, values().length - 1));
  }

  const confirm = adder instanceof HTMLSelectElement ? addOnChoice(adder, add) : undefined;
  if (!confirm) adder.addEventListener("change", add);
  adder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !adder.value) return;
    // Enter would otherwise roll.
    event.preventDefault();
    add();
  });
  draw();
  return labelled(field, "chips", adder, h("div", { class: "chip-box" }, chips, adder, confirm, datalist));
}
