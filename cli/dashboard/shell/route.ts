import { useEffect, useState } from "preact/hooks";
import { toSearch } from "./api.ts";

/** Where on the page we are. It is kept in the URL's fragment, so Back and bookmarks work. */
export type Route = Partial<
  Record<"project" | "backlog" | "tab" | "item" | "run" | "page" | "at" | "verify", string>
>;

/** Drops the parts of a route that are places within one run. */
export const RUN_START: Route = { page: undefined, at: undefined, verify: undefined };

export function useRoute(): Route {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return currentRoute();
}

/** A link to where we are, with these changes. */
export function linkWith(changes: Route): string {
  return linkTo({ ...currentRoute(), ...changes });
}

export function linkTo(route: Route): string {
  return `#${toSearch(route)}`;
}

export function go(changes: Route): void {
  location.hash = linkWith(changes);
}

/** For small steps, as of a slider, which should not fill the browser's history. */
export function move(changes: Route): void {
  location.replace(linkWith(changes));
}

export function folderName(project: string): string {
  return project.slice(project.lastIndexOf("/") + 1);
}

function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}
