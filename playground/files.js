// Files that the reader picks, drops or saves.

import { h } from "./dom.js";

/** The most that the service takes as an army list, or to verify. */
export const MOST_BYTES = 4 * 1024 * 1024;

/**
 * @param {HTMLElement} zone Where files may be dropped.
 * @param {HTMLInputElement} picker
 * @param {(files: File[]) => void} take
 */
export function takeFiles(zone, picker, take) {
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    // So that the same file can be picked again once it is mended.
    picker.value = "";
    if (files.length > 0) take(files);
  });
  zone.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    take(files);
  });
}

/**
 * Unlike `Blob.text`, a `FileReader` also reads UTF-16, which PowerShell writes.
 * @param {File} file
 * @returns {Promise<string | undefined>} Undefined if it cannot be read, as with a folder.
 */
export function textOf(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => resolve(typeof reader.result === "string" ? reader.result : undefined));
    reader.readAsText(file);
  });
}

/**
 * @param {string} name
 * @param {string} json
 */
export function download(name, json) {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
