// What the page does for the program; src/page.rs declares these calls. The helper loads this too, and has no document.

import { store } from "./storage.js";

/** A scene's limit, in bytes. */
const LARGEST_SCENE = 4 << 20;

/**
 * @typedef {object} Links
 * @property {() => void} repaint
 * @property {(text: string, isError: boolean) => void} tell
 * @property {(files: Array<[string, File]>, purpose: string) => Promise<void>} giveFiles
 */

/** @type {Links | undefined} */
let links;
/** @type {Worker | undefined} */
let helper;
/** @type {((answer: Uint8Array) => void) | undefined} */
let onAnswer;
/** @type {number | undefined} */
let progress;
let hasUnsavedWork = false;

/**
 * @param {Links} given
 * @returns {void}
 */
export function connect(given) {
  links = given;
  addEventListener("beforeunload", (event) => hasUnsavedWork && event.preventDefault());
}

/**
 * @param {WebAssembly.Module} program
 * @returns {void}
 */
export function startHelper(program) {
  helper = new Worker(new URL("helper.js", import.meta.url), { type: "module" });
  helper.onmessage = ({ data }) => {
    if (typeof data === "number") showProgress(data);
    else onAnswer?.(data);
  };
  // Without it the page does the work itself, and only stalls meanwhile.
  helper.onerror = () => {
    helper?.terminate();
    helper = undefined;
    onAnswer?.(new Uint8Array());
  };
  tellHelper({ program });
}

/**
 * @param {import("./helper.js").Message} message
 * @returns {void}
 */
export function tellHelper(message) {
  helper?.postMessage(message);
}

/**
 * @param {number | undefined} fraction
 * @returns {void}
 */
function showProgress(fraction) {
  progress = fraction;
  // The program may be the caller, and is not to be entered twice.
  queueMicrotask(() => links?.repaint());
}

/**
 * Has the helper do one task. An empty answer means that it could not.
 * @param {string} task
 * @param {string} request
 * @returns {Promise<Uint8Array>}
 */
export async function askHelper(task, request) {
  if (!helper) return new Uint8Array();
  showProgress(0);
  const answer = await new Promise((resolve) => {
    onAnswer = resolve;
    tellHelper({ task, request });
  });
  showProgress(undefined);
  return answer;
}

/**
 * In the helper, passes on how far its task has got.
 * @param {number} fraction
 * @returns {void}
 */
export function reportProgress(fraction) {
  if (typeof document === "undefined") postMessage(fraction);
}

/** @returns {number | undefined} */
export function helperProgress() {
  return progress;
}

/**
 * The bytes that the program may count on. The helper needs as many, and only Chromium tells the machine's.
 * @returns {number}
 */
export function memory() {
  const gigabytes = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : 4;
  return Math.min(gigabytes / 4, 2) * 2 ** 30;
}

/**
 * Stores a file for the next visit or, without bytes, removes it.
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 * @returns {void}
 */
export function keep(path, bytes) {
  const warn = () => links?.tell("This browser's storage is full or turned off, so a reload will forget this.", false);
  store(path, bytes?.slice()).catch(warn);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @returns {void}
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Lets other events run, and then waits for as long as the tab is hidden.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export async function pause(milliseconds) {
  await new Promise((resolve) => {
    if (milliseconds > 0) return setTimeout(resolve, milliseconds);
    // A timer would take 4 ms at least.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    return port2.postMessage(0);
  });
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * The bytes of a scene file that a link names, which must be on the page's own site.
 * @param {string} name
 * @returns {Promise<Uint8Array>}
 */
export async function fetchScene(name) {
  const url = URL.canParse(name, location.href) ? new URL(name, location.href) : undefined;
  if (url?.origin !== location.origin || url.protocol !== location.protocol) {
    throw new Error(`The link names ${name}, which is not on this site. Download that file, and drop it here.`);
  }
  // This mode also refuses a redirection to another site.
  const response = await fetch(url, { mode: "same-origin", cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new Error(`The link names ${name}, which this site does not give (${response?.status ?? "no answer"}).`);
  }
  let length = 0;
  const limit = new TransformStream({
    transform(chunk, onward) {
      onward.enqueue(chunk);
      length += chunk.length;
      // The program refuses what has come, as too long.
      if (length > LARGEST_SCENE) onward.terminate();
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(limit)).arrayBuffer());
}

/**
 * Shows the browser's file dialog.
 * @param {string} purpose `open`, `folder` or `parameters`
 * @returns {void}
 */
export function chooseFiles(purpose) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: purpose === "open", webkitdirectory: purpose === "folder" });
  input.onchange = () => {
    links?.giveFiles(
      Array.from(input.files ?? [], (file) => [file.webkitRelativePath || file.name, file]),
      purpose,
    );
  };
  input.click();
}

/** @returns {string} */
export function address() {
  return location.href;
}

/**
 * @param {string} title
 * @returns {void}
 */
export function setTitle(title) {
  document.title = title;
}

/**
 * @param {boolean} isOn
 * @returns {void}
 */
export function setFullscreen(isOn) {
  // An iPhone has none, and an iframe may forbid it. The picture then fills the page.
  const change = isOn ? document.body.requestFullscreen?.() : document.exitFullscreen?.();
  change?.catch(() => {});
}

/**
 * @param {boolean} isAtStake
 * @returns {void}
 */
export function warnOnLeaving(isAtStake) {
  hasUnsavedWork = isAtStake;
}
