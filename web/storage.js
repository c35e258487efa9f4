// Preferences, bookmarks and notebooks in the browser's own database, as bytes by path.

const SHELF = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @param {IDBTransactionMode} mode
 * @returns {Promise<IDBObjectStore>}
 */
async function shelf(mode) {
  if (!database) {
    const opening = indexedDB.open("holmberg", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    database = outcome(opening);
  }
  return (await database).transaction(SHELF, mode).objectStore(SHELF);
}

/**
 * All that is kept; nothing where the browser gives no storage.
 * @returns {Promise<Array<[string, Uint8Array]>>}
 */
export async function keptFiles() {
  try {
    const files = await shelf("readonly");
    const [paths, contents] = await Promise.all([outcome(files.getAllKeys()), outcome(files.getAll())]);
    return paths.map((path, index) => [String(path), contents[index]]);
  } catch {
    return [];
  }
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 * @returns {Promise<void>}
 */
export async function store(path, bytes) {
  const files = await shelf("readwrite");
  if (bytes) files.put(bytes, path);
  else files.delete(path);
  // A full disk shows only when the whole change ends.
  await new Promise((resolve, reject) => Object.assign(files.transaction, { oncomplete: resolve, onabort: reject }));
}
