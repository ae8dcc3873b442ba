// Runs the package, and the page's own Python, away from the page.
const here = (path) => new URL(path, import.meta.url).href;

async function get(path, options) {
  const response = await fetch(here(path), options);
  if (!response.ok) throw new Error(`${path} is missing; "make site" builds it`);
  return response;
}

async function load() {
  const wasm = await get("pyodide/pyodide.asm.wasm", { method: "HEAD" });
  if (wasm.headers.get("content-type") !== "application/wasm") {
    throw new Error("the server must send .wasm files as application/wasm"); // Or Pyodide hangs.
  }
  const { loadPyodide } = await import(here("pyodide/pyodide.mjs"));
  const [python, rules] = await Promise.all([loadPyodide(), get("rules.zip")]);
  python.unpackArchive(await rules.arrayBuffer(), "zip");
  return python.pyimport("table");
}

const table = load();

onmessage = async ({ data: [name, ...given], ports: [port] }) => {
  if (name === "think") given.push((done, all) => port.postMessage({ progress: done / (all || 1) }));
  try {
    port.postMessage({ result: (await table)[name](...given) });
  } catch (error) {
    port.postMessage({ error: String(error.message).trim().split("\n").pop() });
  }
};
