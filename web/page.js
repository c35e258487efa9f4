// Starts the page: loads the program, and then opens its window or runs the report that the address asks for.

import { giveFiles, takeDrops } from "./given_files.js";
import * as holmberg from "./holmberg.js";
import { connect, startHelper } from "./host.js";
import { keptFiles } from "./storage.js";

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Puts up the cover, with the reason why there is no window.
 * @param {string} why
 * @param {boolean} listsBrowsers
 * @returns {void}
 */
function giveUp(why, listsBrowsers) {
  element("trouble").textContent = why;
  for (const id of ["window", "report", "progress", "in-full"]) element(id).hidden = true;
  element("cover").hidden = element("trouble").hidden = false;
  element("browsers").hidden = !listsBrowsers;
}

/** @returns {Promise<string | undefined>} */
async function whyNoWebGpu() {
  if (!isSecureContext) return "Browsers offer WebGPU only to pages that come by https, or from localhost.";
  if (!("gpu" in navigator)) return "This browser has no WebGPU.";
  if (await navigator.gpu.requestAdapter()) return undefined;
  return "This browser has WebGPU, but not for this graphics chip, or its hardware acceleration is turned off.";
}

/** @returns {Promise<WebAssembly.Module>} */
async function loadProgram() {
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  const response = await fetch(new URL("program.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status} for the program`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      bar.value += chunk.length;
      onward.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
}

/**
 * @param {(progress: (text: string) => void) => Promise<string>} make
 * @returns {Promise<void>}
 */
async function showReport(make) {
  const report = element("report");
  report.hidden = false;
  const table = await make((text) => {
    report.textContent = text;
  });
  report.textContent = `${navigator.userAgent}\n\n${table}`;
}

/**
 * Chromium's emulation of a phone gives the canvas's size in the wrong pixels, which would double or treble the panel.
 * Without that figure the window works the size out, as it does in Safari.
 * @param {HTMLCanvasElement} canvas
 * @returns {void}
 */
function distrustEmulatedPixels(canvas) {
  new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
    const gap = Math.abs(devicePixelContentBoxSize?.[0].inlineSize - contentRect.width * devicePixelRatio);
    if (gap > 2) Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }).observe(canvas);
}

/**
 * @param {WebAssembly.Module} program
 * @param {boolean} isEmbedded
 * @returns {Promise<void>}
 */
async function openWindow(program, isEmbedded) {
  startHelper(program);
  for (const [path, bytes] of await keptFiles()) holmberg.addFile(path, bytes);
  connect({ repaint: holmberg.repaint, tell: holmberg.tell, giveFiles });
  takeDrops();
  addEventListener("hashchange", () => /^#v\d+\./.test(location.hash) && holmberg.open(location.href));
  addEventListener("fullscreenchange", () => document.fullscreenElement || holmberg.stopPresenting());

  const inFull = new URL(location.href);
  inFull.searchParams.delete("embed");
  Object.assign(element("in-full"), { href: inFull.href, hidden: !isEmbedded });
  const canvas = /** @type {HTMLCanvasElement} */ (element("window"));
  Object.assign(canvas, { hidden: false, tabIndex: 0 });
  distrustEmulatedPixels(canvas);
  // Inside a course page it waits for a click, so that it does not take that page's keys.
  if (!isEmbedded) canvas.focus();
  await holmberg.run(canvas, isEmbedded);
}

/** @returns {Promise<void>} */
async function start() {
  const lack = await whyNoWebGpu();
  if (lack) return giveUp(lack, true);
  const program = await loadProgram();
  await holmberg.default({ module_or_path: program });
  // For a look from the browser's console, and for tests.
  Object.assign(globalThis, { holmbergStatus: holmberg.status });
  element("cover").hidden = true;
  const query = new URLSearchParams(location.search);
  if (query.has("verify")) return showReport(holmberg.verifyTable);
  if (query.has("bench")) return showReport(holmberg.benchTable);
  return openWindow(program, query.has("embed"));
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function onCrash(error) {
  if (!(error instanceof WebAssembly.RuntimeError)) return;
  const advice = "Reload the page. If it happens again, please report it with what the browser's console says.";
  giveUp(`Holmberg has run out of memory, or met a fault of its own. ${advice}`, false);
}

addEventListener("error", (event) => onCrash(event.error));
addEventListener("unhandledrejection", (event) => onCrash(event.reason));
start().catch((error) => giveUp(`Holmberg cannot go on: ${error.message}. Reload the page to try again.`, false));
