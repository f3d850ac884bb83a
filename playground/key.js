// Asks for an API key, and keeps it for the life of the tab.

import { button, byId, h } from "./dom.js";

const ITEM = "umpire-api-key";
const input = h("input", {
  id: "key",
  type: "password",
  autocomplete: "off",
  required: true,
  pattern: "\\s*[!-~]+\\s*",
  "aria-describedby": "key-fault",
});
const fault = h("p", { id: "key-fault", class: "fault", role: "alert" });
const form = h(
  "form",
  { id: "key-form" },
  h("h2", { id: "key-title" }, "This service needs a key"),
  h("p", {}, "Its operator gives them out. The key stays in this tab, and is never put in a link or a curl command."),
  h("label", { for: "key" }, "API key"),
  input,
  fault,
  h(
    "div",
    { class: "buttons" },
    h("button", { type: "submit", class: "primary" }, "Use key"),
    button("Cancel", () => dialog.close()),
  ),
);
/** @type {HTMLDialogElement} */
const dialog = h("dialog", { id: "key-dialog", "aria-labelledby": "key-title" }, form);
const forget = byId("forget-key", HTMLButtonElement);

let key = "";
/** @type {Promise<boolean> | undefined} */
let asking;

/** @param {() => void} use */
function ifStorageIsAllowed(use) {
  try {
    use();
  } catch {
    // The key then lasts until the page is reloaded.
  }
}

/** @param {string} value */
function keep(value) {
  key = value;
  forget.hidden = !key;
  ifStorageIsAllowed(() => (key ? sessionStorage.setItem(ITEM, key) : sessionStorage.removeItem(ITEM)));
}

export function currentKey() {
  return key;
}

/**
 * Requests that are refused together share one prompt.
 * @param {string} refused The key that the service refused, if one was sent.
 * @returns {Promise<boolean>} Whether there is a new key to try.
 */
export async function askForKey(refused) {
  if (key && key !== refused) return true;
  asking ??= new Promise((resolve) => {
    keep("");
    fault.textContent = refused ? "The service did not accept that key." : "";
    const closed = () => {
      asking = undefined;
      input.value = "";
      resolve(key !== "");
    };
    dialog.addEventListener("close", closed, { once: true });
    dialog.showModal();
  });
  return asking;
}

ifStorageIsAllowed(() => keep(sessionStorage.getItem(ITEM) ?? ""));
document.body.append(dialog);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  keep(input.value.trim());
  dialog.close();
});
forget.addEventListener("click", () => {
  keep("");
  location.reload();
});
