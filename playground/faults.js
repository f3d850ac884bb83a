// Shows each of the service's errors at the field that its JSON Pointer names.

/** @import { Fault } from "./types.js" */
import { h, newId } from "./dom.js";
import { plain } from "./plain.js";

/**
 * The field, or failing that the nearest that holds it.
 * @param {HTMLElement} form
 * @param {string} pointer
 */
function placeOf(form, pointer) {
  for (let rest = pointer; rest.startsWith("/"); rest = rest.slice(0, rest.lastIndexOf("/"))) {
    const place = form.querySelector(`[data-pointer="${CSS.escape(rest)}"]`);
    if (place instanceof HTMLElement) return place;
  }
  return undefined;
}

/**
 * @param {HTMLElement} form
 * @param {Fault[]} faults
 */
export function showFaults(form, faults) {
  for (const old of form.querySelectorAll(".fault")) old.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
  for (const { pointer, detail } of faults) {
    const place = placeOf(form, pointer);
    if (!place) continue;
    const { name } = place.dataset;
    const message = h("p", { class: "fault", id: newId() }, name && h("strong", {}, `${name}: `), plain(detail));
    place.after(message);
    if (place.matches(".field")) {
      const control = place.querySelector(".control");
      control?.setAttribute("aria-invalid", "true");
      control?.setAttribute("aria-errormessage", message.id);
    }
    for (let fold = place.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
      fold.open = true;
    }
  }
}
