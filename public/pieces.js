// Loads the page's pieces. A pack is several wasm modules, end to end.
// xtask appends PACKS, and an export for each piece.
import { initSync } from "./main.js";

async function load({ file, sizes }) {
  const response = await fetch(new URL(file, import.meta.url));
  const [bytes, imports] = [await response.arrayBuffer(), { __wasm_split: initSync() }];
  let end = 0;
  await Promise.all(sizes.map(size => WebAssembly.instantiate(bytes.slice(end, (end += size)), imports)));
}

function loadOnce(pack) {
  return (pack.loaded ??= load(pack).catch(error => {
    delete pack.loaded;
    throw error;
  }));
}

const loaderOf = piece => async (callback, context) => {
  const outcomes = await Promise.allSettled(PACKS.filter(pack => pack.pieces.includes(piece)).map(loadOnce));
  initSync().__indirect_function_table.get(callback)(context, outcomes.every(it => it.status == "fulfilled"));
};
