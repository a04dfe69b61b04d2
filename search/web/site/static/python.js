// Python in a Web Worker, with the board's packages.

const RUNTIME = new URL("../runtime/", import.meta.url).href;
const UNPACK = `
import os, pickle, site
from compression import zstd

def unpack(packed):
    for name, (data, time) in pickle.loads(zstd.decompress(packed.to_bytes())).items():
        path = os.path.join(site.getsitepackages()[0], name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)
        if time:
            os.utime(path, (time, time))

unpack
`;

/** It blocks, since an import cannot wait. Nothing comes back without a network. */
function fetchSeldomNeeded() {
  const request = new XMLHttpRequest();
  request.open("GET", `${RUNTIME}seldom.zst`, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @param {Response} response */
async function bytesOf(response) {
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The build adds the module `entry`, which joins the board to its game. */
export async function loadPython() {
  const packages = fetch(`${RUNTIME}packages.zst`).then(bytesOf);
  const { loadPyodide } = await import(`${RUNTIME}pyodide.js`);
  const python = await loadPyodide({
    indexURL: RUNTIME,
    // Some servers do not know that .mjs is a script.
    createPyodideModule: (await import(`${RUNTIME}pyodide.asm.js`)).default,
    lockFileURL: `${RUNTIME}pyodide-lock.json`,
    env: { CATAN_NEXUS_HOME: "/user", PYTHON_CPU_COUNT: "1" },
  });
  const unpack = python.runPython(UNPACK);
  unpack(await packages);
  python.registerJsModule("bundles", { unpack, fetch_seldom_needed: fetchSeldomNeeded });
  const kernels = `${python.runPython("site.getsitepackages()[0]")}/nn/inference/native`;
  if (WebAssembly.validate(python.FS.readFile(`${kernels}.relaxed`)))
    python.FS.rename(`${kernels}.relaxed`, `${kernels}.so`);
  return python;
}

// A worker's owner hears of an error, but not of a promise that was broken.
addEventListener("unhandledrejection", (event) => reportError(event.reason));
