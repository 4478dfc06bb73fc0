// Runs a WebAssembly program that may read one folder, which it sees under the same name.
//
//   node run_wasi.mjs FOLDER PROGRAM.wasm ARGUMENT...

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const [folder, ...args] = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { [folder]: folder } });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { wasi_snapshot_preview1: wasi.wasiImport });
process.exitCode = wasi.start(instance);
