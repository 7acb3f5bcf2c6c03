// Asks Tint, in Dawn's null backend, whether a browser would accept each WGSL text.
//
// Standard input is a JSON array of sources. The file named by the argument gets an array with null
// for each that is accepted, and Tint's first error for each other. Dawn logs to standard output.

import { readFileSync, writeFileSync } from "node:fs";
import { create } from "webgpu";

/**
 * @param {GPUDevice} device
 * @param {string} code
 * @returns {Promise<string | null>}
 */
async function firstError(device, code) {
  device.pushErrorScope("validation");
  const info = await device.createShaderModule({ code }).getCompilationInfo();
  const refusal = await device.popErrorScope();
  const error = info.messages.find((message) => message.type === "error");
  return error ? `${error.lineNum}:${error.linePos}: ${error.message}` : (refusal?.message ?? null);
}

const gpu = create(["backend=null", "enable-dawn-features=allow_unsafe_apis"]);
// Dawn crashes if this is collected while a device is in use.
Object.assign(globalThis, { gpu });
const adapter = await gpu.requestAdapter();
if (!adapter) {
  throw new Error("Dawn has no null adapter");
}
const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...adapter.features]);
const device = await adapter.requestDevice({ requiredFeatures });

/** @type {string[]} */
const sources = JSON.parse(readFileSync(0, "utf8"));
/** @type {(string | null)[]} */
const verdicts = [];
for (const code of sources) {
  verdicts.push(await firstError(device, code));
}
writeFileSync(process.argv[2], JSON.stringify(verdicts));
device.destroy();
process.exit(0);
