import type { Item } from "../../../schemas/backlog.ts";
import type { ItemRow } from "../../../schemas/dashboard.ts";
import type { AttemptSpan } from "../../../schemas/timeline.ts";
import { formatCost, formatTime } from "../../../schemas/format.ts";
import type { ProjectProps } from "../project/project.tsx";
import { Questions } from "../project/questions.tsx";
import { OutcomeBadge, OUTCOMES } from "../shell/badges.tsx";
import { timeOf } from "../shell/clock.ts";
import { useNow } from "../shell/live.ts";
import { linkWith } from "../shell/route.ts";

interface Props extends ProjectProps {
  item: Item;
  row: ItemRow;
  attempts: AttemptSpan[];
}

export function Overview({ item, row, attempts, ...project }: Props) {
  const now = useNow(row.outcome === "in_progress");
  const dependencies = project.items.filter(({ id }) => row.dependsOn.includes(id));
  return (
    <div class="overview">
      <Questions {...project} items={[row]} />
      {row.reason && row.outcome !== "needs_human" && (
        <p class={`callout ${OUTCOMES[row.outcome].tone}`}>{row.reason}</p>
      )}
      {row.notes?.map((note) => (
        <p class="callout warning">{note}</p>
      ))}
      {attempts.length > 0 && <h3>Attempts</h3>}
      {attempts.map((attempt) => (
        <AttemptCard attempt={attempt} now={now} />
      ))}
      <Prose
        title="Your feedback"
        text={item.rework?.map(({ feedback }) => feedback).join("\n\n")}
      />
      <Prose title="Your answer" text={item.humanAnswer} />
      <Prose title="Description" text={item.description} />
      {item.acceptanceCriteria.length > 0 && <h3>Acceptance criteria</h3>}
      <ul>
        {item.acceptanceCriteria.map((criterion) => (
          <li>{withCode(criterion)}</li>
        ))}
      </ul>
      {dependencies.length > 0 && <h3>Depends on</h3>}
      {dependencies.map(({ id, title, outcome }) => (
        <a class={`dependency dot ${OUTCOMES[outcome].tone}`} href={linkWith({ item: id })}>
          <code>{id}</code> <span class="clip">{title}</span>
        </a>
      ))}
      <Prose title="Notes" text={item.notes} />
    </div>
  );
}

function AttemptCard({ attempt, now }: { attempt: AttemptSpan; now: number }) {
  const { outcome, start, provider, spend, reason } = attempt;
  return (
    <div class="attempt">
      <p class="facts">
        <OutcomeBadge outcome={outcome} />
        <span>{formatTime(new Date(start).toISOString())}</span>
        <span>{timeOf(attempt, now)}</span>
        <span>{provider}</span>
        {!!spend?.costUsd && <span>{formatCost(spend.costUsd)}</span>}
      </p>
      {reason && <p>{reason}</p>}
    </div>
  );
}

function Prose({ title, text }: { title: string; text: string | undefined }) {
  return text ? (
    <>
      <h3>{title}</h3>
      <p class="prose">{withCode(text)}</p>
    </>
  ) : null;
}

/** Items are written in Markdown. Code spans are the one part of it that is hard to read as it is. */
function withCode(text: string) {
  return text
    .split(/(?<!`)`([^`\n]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part));
}
