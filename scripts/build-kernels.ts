// Compiles the SIMD kernels and embeds the WebAssembly bytes in a module, so that loading needs no fetch or file read.
import { writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const kernelDirectory = 'src/numerics/kernels';
const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--outFile', 'kernels.wasm'];
const { error } = await asc.main([`${kernelDirectory}/assembly/index.ts`, ...flags], {
  stderr: process.stderr,
  writeFile: (_name, bytes) =>
    writeFileSync(`${kernelDirectory}/binary.generated.ts`, `export const binary = new Uint8Array([${bytes}]);\n`),
});
if (error) process.exitCode = 1;
