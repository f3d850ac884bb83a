// Asks for an API key, and keeps it for the life of the tab.

import { byId } from "./dom.js";

const ITEM = "umpire-api-key";
const dialog = byId("key-dialog", HTMLDialogElement);
const input = byId("key", HTMLInputElement);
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
    byId("key-fault", HTMLElement).textContent = refused ? "The service did not accept that key." : "";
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
byId("key-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  keep(input.value.trim());
  dialog.close();
});
byId("key-cancel", HTMLElement).addEventListener("click", () => dialog.close());
forget.addEventListener("click", () => {
  keep("");
  location.reload();
});
