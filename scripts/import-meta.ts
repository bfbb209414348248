// Injected into the CommonJS bundle, for dependencies that are ES modules.
import { pathToFileURL } from "node:url";

const url = /* @__PURE__ */ String(/* @__PURE__ */ pathToFileURL(__filename));

export { url as "import.meta.url" };
