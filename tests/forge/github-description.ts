import { createRequire } from "node:module";
import path from "node:path";
import type { Request } from "./github.ts";
import { PACKAGES } from "./install.ts";

const installed = (file: string) => path.join(PACKAGES, "node_modules", file);
const require = createRequire(import.meta.url);
const description = require(installed("@octokit/openapi/generated/api.github.com.json"));
const Ajv = require(installed("ajv"));
const graphql = await import(installed("@octokit/graphql-schema/index.js"));

const options = { strict: false, validateFormats: false };
const [bodies, queries] = [new Ajv(options), new Ajv({ ...options, coerceTypes: true })];

/** What is wrong with a request, by GitHub's OpenAPI description or its GraphQL schema. */
export function departuresFromDescription({ method, url, body }: Request): string[] {
  if (url.pathname === "/graphql") return graphql.validate(body.query).map(String);
  const name = `${method} ${url.pathname}`;
  const operation = Object.entries<any>(description.paths)
    .filter(([route]) => new RegExp(`^${route.replace(/\{.+?\}/g, "[^/]+")}$`).test(url.pathname))
    .map(([, methods]) => methods[method.toLowerCase()])
    .find(Boolean);
  if (!operation) return [`${name} is no operation`];

  const parameters = operation.parameters
    .map((each) => (each.$ref ? description.components.parameters[path.basename(each.$ref)] : each))
    .filter((each) => each.in === "query");
  const query = {
    properties: Object.fromEntries(parameters.map((each) => [each.name, each.schema])),
  };
  const content = operation.requestBody?.content["application/json"].schema ?? {};
  return [
    [queries, query, Object.fromEntries(url.searchParams)],
    [bodies, content, body ?? {}],
  ].flatMap(([ajv, schema, value]) =>
    ajv.validate({ ...schema, additionalProperties: false }, value)
      ? []
      : `${name}: ${ajv.errorsText()}`,
  );
}
