// Shows the OpenAPI description, with no script from any other host.

import { $, button, element } from "./dom.js";

const { paths, components } = await (await fetch("/openapi.json")).json();
const nameOf = (schema) => schema.$ref?.split("/").at(-1);
const typeOf = (schema) =>
  nameOf(schema) ?? schema.anyOf?.map(typeOf).join(" or ") ?? schema.enum?.join(" or ") ?? (schema.items ? `list of ${typeOf(schema.items)}` : schema.type ?? "any");

function fields(title, content) {
  const schema = Object.values(content ?? {})[0]?.schema ?? {};
  const { properties } = components.schemas[nameOf(schema.items ?? schema)] ?? {};
  const row = ([name, field]) => element("tr", {}, element("th", {}, element("code", {}, name)), element("td", {}, typeOf(field)),
    element("td", {}, field.description, field.default !== undefined && ` (default ${JSON.stringify(field.default)})`));
  return properties ? [element("h3", {}, title + (schema.items ? " a list of" : "")), element("table", {}, Object.entries(properties).map(row))] : [];
}

// A command to run in a shell. The upload's sets $id for the others.
function example(path, { requestBody, parameters = [] }) {
  const required = parameters.some((each) => each.in === "query" && each.required) ? "?image=room.jpg" : "";
  const address = `"${location.origin}${path.replace("{id}", () => "$id")}${required}"`, schema = requestBody?.content["application/json"]?.schema;
  if (!requestBody) return `curl -s ${address}${/picture|thumbnail/.test(path) ? " -o picture.jpg" : ""}`;
  if (!schema) return `id=$(curl -sF file=@room.jpg ${address} | jq -r .id)`;
  return `curl -s ${address} --json ${JSON.stringify(JSON.stringify(components.schemas[nameOf(schema)].examples[0]))}`;
}

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    const parameters = (operation.parameters ?? []).filter((each) => each.in === "query").map(({ name }) => `${name}=`).join("&");
    const command = example(path, operation);
    $("operations").append(element("section", { class: "card" },
      element("h2", {}, element("code", {}, `${method.toUpperCase()} ${path}${parameters && `?${parameters}`}`)),
      element("p", {}, operation.description), element("pre", { tabindex: 0 }, command),
      navigator.clipboard && button("Copy", () => navigator.clipboard.writeText(command)), fields("Takes", operation.requestBody?.content), fields("Gives", operation.responses[200].content)));
  }
}
