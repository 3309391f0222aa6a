// Loads the wasm module that this worker is named after, and passes messages to and from it.
importScripts(`recount-${self.name}.js`);
wasm_bindgen({ module_or_path: `recount-${self.name}_bg.wasm` }).then(() => {
  onmessage = ({ data: [message, files] }) => {
    const reply = wasm_bindgen.handle(message, files);
    postMessage(reply, [reply.buffer]);
  };
  postMessage(new Uint8Array());
}, reportError);

// Workers call these three in the middle of their work, so none may be asynchronous.
const loaded = {};
function beside(name) {
  try {
    return (loaded[name] ??= load(name));
  } catch {}
}
function askBeside(name, ...request) {
  return beside(name)?.handle(...request);
}
function nap(milliseconds) {
  try {
    Atomics.wait(new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer), 0, 0, milliseconds);
  } catch {}
}
function load(name) {
  const wasm = new XMLHttpRequest();
  wasm.open("GET", `recount-${name}_bg.wasm`, false);
  wasm.responseType = "arraybuffer";
  wasm.send();
  importScripts(`recount-${name}.js`);
  const module = { demos: () => recount_demos, physics: () => recount_physics }[name]();
  module.initSync({ module: wasm.response });
  return module;
}
