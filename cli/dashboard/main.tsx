import "./shell/theme.css";
import "./shell/controls.css";
import { type ComponentChildren, Fragment, options, render } from "preact";
import { plain } from "../../schemas/text.ts";
import { App } from "./shell/app.tsx";

// Preact never reads text as HTML. This also drops terminal escapes and direction overrides, from
// all text at once, while ids and form values stay as they are stored.
const inert = (child: ComponentChildren): ComponentChildren =>
  typeof child === "string" ? plain(child) : Array.isArray(child) ? child.map(inert) : child;
options.vnode = ({ type, props }) => {
  if (typeof type === "string" || type === Fragment) props.children = inert(props.children);
};

render(<App />, document.body);
