// Files that the user drops or chooses. They are read into memory, and go nowhere else.

import * as holmberg from "./holmberg.js";
import { memory, tellHelper } from "./host.js";

/** Loose snapshots are put in this folder, to be played as a series. */
const SERIES = "snapshots";

/**
 * @param {string} path
 * @returns {boolean}
 */
function isScene(path) {
  return path.toLowerCase().endsWith(".toml");
}

/**
 * What to open: a lone file or scene, the first part of a set, or the folder. Nothing for loose snapshots.
 * @param {string[]} paths
 * @returns {string | undefined}
 */
function inputAmong(paths) {
  const [scenes, firstParts] = [paths.filter(isScene), paths.filter((path) => /\.0(\.hdf5)?$/.test(path))];
  const lone = [paths, scenes, firstParts].find((candidates) => candidates.length === 1);
  return lone?.[0] ?? paths.find((path) => path.includes("/"))?.split("/")[0];
}

/**
 * @param {Array<[string, File]>} files each with its path
 * @param {string} purpose
 * @returns {Promise<void>}
 */
export async function giveFiles(files, purpose) {
  const [size, most] = [files.reduce((sum, [, file]) => sum + file.size, 0), memory() / 4];
  const input = inputAmong(files.map(([path]) => path));
  if (files.length === 0) return;
  if (size > most) {
    const [has, limit] = [size, most].map((bytes) => `${Math.round(bytes / 1e6)} MB`);
    const advice = "Open it in the desktop program, or thin it there with `holmberg convert --bodies`.";
    return holmberg.tell(`${input ?? "That series"} has ${has}, and this browser can take ${limit}. ${advice}`, true);
  }
  // A scene, a photograph or a parameter file may be for the particles that came before it.
  if (purpose !== "parameters" && !files.every(([path]) => isScene(path) || /\.(png|jpe?g|holmclass)$/i.test(path))) {
    holmberg.forgetFiles();
    tellHelper({ forget: true });
  }
  for (const [name, file] of files) {
    const buffer = await file.arrayBuffer().catch(() => undefined);
    if (!buffer) return holmberg.tell(`${name} cannot be read; it may have been moved or changed.`, true);
    const [path, bytes] = [input ? name : `${SERIES}/${name}`, new Uint8Array(buffer)];
    holmberg.addFile(path, bytes);
    tellHelper({ path, bytes });
  }
  // The dot keeps a file that is named like a built-in scene from opening that.
  const path = input?.includes(".") ? input : `./${input ?? SERIES}`;
  return purpose === "parameters" ? holmberg.useParameters(path) : holmberg.open(path);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Array<[string, File]>>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Array<[string, File]>} */
  const files = [];
  // A reader gives some entries at a time, and then none.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

/** @returns {void} */
export function takeDrops() {
  /** @param {DataTransferItem} item */
  const filesOf = async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return /** @type {Array<[string, File]>} */ (file ? [[file.name, file]] : []);
  };
  /** @param {DragEvent} event */
  const onDrop = (event) => {
    event.preventDefault();
    Promise.all(Array.from(event.dataTransfer?.items ?? [], filesOf)).then(
      (found) => giveFiles(found.flat(), "open"),
      () => holmberg.tell("What was dropped cannot be read; choose it with Open instead.", true),
    );
  };
  // The canvas lets no drop bubble up.
  addEventListener("drop", onDrop, { capture: true });
}
