// Shows the OpenAPI description, with no script from any other host.

import { $, element } from "./dom.js";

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

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    const parameters = (operation.parameters ?? []).filter((each) => each.in === "query").map(({ name }) => `${name}=`).join("&");
    $("operations").append(element("section", { class: "card" },
      element("h2", {}, element("code", {}, `${method.toUpperCase()} ${path}${parameters && `?${parameters}`}`)),
      element("p", {}, operation.description), fields("Takes", operation.requestBody?.content), fields("Gives", operation.responses[200].content)));
  }
}
