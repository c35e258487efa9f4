// A second copy of the program, on a thread of its own, that makes galaxies and reads files for the page.

import * as holmberg from "./holmberg.js";

/**
 * @typedef {{ program: WebAssembly.Module } | { forget: true } | { path: string, bytes: Uint8Array }
 *   | { task: string, request: string }} Message
 */

/** @param {MessageEvent<Message>} event */
self.onmessage = ({ data }) => {
  if ("program" in data) {
    holmberg.initSync({ module: data.program });
  } else if ("forget" in data) {
    holmberg.forgetFiles();
  } else if ("path" in data) {
    holmberg.addFile(data.path, data.bytes);
  } else {
    const answer = holmberg.help(data.task, data.request);
    postMessage(answer, { transfer: [answer.buffer] });
  }
};
