import "./shell.css";
import { useEffect, useState } from "preact/hooks";
import { oneLine } from "../../../schemas/text.ts";
import { Home } from "../home/home.tsx";
import { Project } from "../project/project.tsx";
import { postAction } from "./api.ts";
import { Icon } from "./icon.tsx";
import { type Connection, useChanges } from "./live.ts";
import { folderName, useRoute } from "./route.ts";

const THEMES = ["system", "light", "dark"] as const;

const CONNECTION_TEXT: Record<Connection, string> = {
  open: "",
  lost: "Not connected. What this page shows may be out of date.",
  closed: "The server has closed. To look again, run rauf inspect or rauf server start.",
};

export function App() {
  const route = useRoute();
  const { project, backlog = ".rauf" } = route;
  const place = project ? { project, backlog } : undefined;
  const connection = useChanges(place);
  useEffect(() => {
    document.title = project ? `${oneLine(folderName(project))} · rauf` : "rauf";
  }, [project]);

  return (
    <>
      <header class="top-bar">
        <a class="brand" href="#">
          <img src="/icon.svg" alt="" width={22} height={22} />
          rauf
        </a>
        {project && <span class="crumb clip">{folderName(project)}</span>}
        <ThemeButton />
      </header>
      <p class="connection warning" role="status">
        {CONNECTION_TEXT[connection]}
      </p>
      {place ? (
        <Project
          key={`${project}\n${backlog}`}
          place={place}
          route={route}
          closed={connection === "closed"}
        />
      ) : (
        <Home />
      )}
    </>
  );
}

function ThemeButton() {
  const { dataset } = document.documentElement;
  const [theme, setTheme] = useState(THEMES.find((name) => name === dataset.theme) ?? "system");
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? "system";
  function change() {
    dataset.theme = next;
    setTheme(next);
    // If the setting cannot be stored, the theme still holds for this page.
    postAction("theme", {}, { theme: next }).catch(() => {});
  }
  return (
    <button class="quiet" onClick={change} title={`Theme: ${theme}. Switch to ${next}`}>
      <Icon name={theme} />
    </button>
  );
}
