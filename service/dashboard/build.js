// Bundles the dashboard into dist/, which CMake then embeds in the server.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const dist = join(here, "dist");

async function readFolder(folder) {
  const names = (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);
  return Promise.all(names.sort().map(async (name) => ({ name, text: await readFile(join(folder, name), "utf8") })));
}

/** The notices of each package of which something is in the bundles. Swagger UI lists those of its own libraries. */
async function licences({ outputs }) {
  const used = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(used.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean));
  const sections = [...folders].sort().map(async (folder) => {
    const read = (name) => readFile(join(here, folder, name), "utf8");
    const { name, version } = JSON.parse(await read("package.json"));
    const files = (await readdir(join(here, folder))).filter((file) =>
      /^(licen[cs]e|notice)|es-bundle\.js\.LICENSE/i.test(file),
    );
    if (files.length === 0) throw new Error(`${name} has no licence file to ship with the dashboard`);
    return `==== ${name} ${version} ====\n\n${(await Promise.all(files.sort().map(read))).join("\n")}`;
  });
  return {
    name: "licences.txt",
    text: ["Muster's dashboard bundles these libraries.\n", ...(await Promise.all(sections))].join("\n"),
  };
}

async function bundle() {
  const examples = (await readFolder(join(here, "../../examples")))
    .filter(({ name }) => name.endsWith(".json"))
    .map(({ name, text }) => ({ name: basename(name, ".json"), text }));
  const { outputFiles, metafile } = await build({
    absWorkingDir: here,
    entryPoints: [
      { in: "src/main.tsx", out: "dashboard" },
      { in: "src/styles/main.css", out: "dashboard" },
      { in: "src/reference.js", out: "reference" },
    ],
    define: { EXAMPLES: JSON.stringify(examples) },
    mainFields: ["browser", "module", "main"],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    outdir: dist,
    write: false,
    metafile: true,
  });
  return [...outputFiles.map(({ path, text }) => ({ name: basename(path), text })), await licences(metafile)];
}

const files = [...(await bundle()), ...(await readFolder(join(here, "static")))];
await mkdir(dist, { recursive: true });
// What has not changed is left alone, so that the server is not linked again for nothing.
const built = await readFolder(dist);
const has = (list, file) => list.some(({ name, text }) => name === file.name && text === file.text);
for (const { name } of built.filter((file) => !has(files, file))) await rm(join(dist, name));
for (const { name, text } of files.filter((file) => !has(built, file))) await writeFile(join(dist, name), text);
