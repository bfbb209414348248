import { createActor } from "xstate";
import { dispatch } from "../../machines/loop/dispatch.ts";
import { loopMachine } from "../../machines/loop/loop-machine.ts";
import { awaitsHuman } from "../../schemas/item-facts.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { isLive } from "../../schemas/state.ts";
import {
  isItemActor,
  isQueueActor,
  loopStateOf,
  pathOf,
} from "../../services/run/journal/loop-state.ts";
import { AGENT, agentResult, optionsWith, START } from "./chart-facts.ts";
import { item } from "./project.ts";

/** An effect that a chart has asked for, and that has not ended. */
export interface Pending {
  name: string;
  input: any;
  id: string;
  owner: any;
}

/** Every state that a chart has been in, in any world, such as `loop.running.working`. */
export const visited = new Set<string>();

/**
 * The real charts in a world that is only a backlog and a clock. No effect ends until the test says
 * how, so every step is synchronous and any order of events can be played.
 */
export class World {
  items: any[];
  options: RunOptions;
  now = START;
  events: any[] = [];
  actor: any;
  #commits = 0;
  onFinish?: (effect: Pending, output: any) => void;

  constructor(options: Partial<RunOptions> = {}, items: object[] = [item("1")]) {
    this.items = structuredClone(items);
    this.options = optionsWith(options);
    this.#boot();
    visited.add(`loop.${this.path}`);
    this.send({ type: "START" });
  }

  get path() {
    return pathOf(this.actor.getSnapshot());
  }
  get context() {
    return this.actor.getSnapshot().context;
  }
  /** What `state.json` would say. */
  get state() {
    return loopStateOf(this.actor.getSnapshot());
  }
  get statuses() {
    return Object.fromEntries(this.items.map(({ id, status }) => [id, status]));
  }
  get itemActors(): any[] {
    return Object.values(this.actor.getSnapshot().children).filter(isItemActor);
  }

  get queue(): any {
    return Object.values(this.actor.getSnapshot().children).find(isQueueActor);
  }
  /** The stage of each entry of the merge queue, from its front. */
  get stages() {
    return this.queue
      .getSnapshot()
      .context.entries.map(({ itemId, stage }) => `${itemId} ${stage}`);
  }

  emitted(type: string) {
    return this.events.filter((event) => event.type === type);
  }

  /** The loop's effect comes first, and a wait last. One that would never end is left out. */
  pending(): Pending[] {
    const all = [this.actor, this.queue, ...this.itemActors].flatMap((owner) =>
      Object.entries<any>(owner.getSnapshot().children)
        .filter(([, child]) => !isItemActor(child) && !isQueueActor(child))
        .map(([id, child]) => ({ name: child.src, input: child.getSnapshot().input, id, owner })),
    );
    const waits = all.filter(({ name }) => name === "wait");
    return [
      ...all.filter((effect) => !waits.includes(effect)),
      ...waits.filter(({ input }) => input.until !== undefined),
    ];
  }

  send(event: object, to = this.actor) {
    to.send(event);
    for (const actor of [this.actor, this.queue, ...this.itemActors]) {
      if (actor.getSnapshot().status === "error") throw actor.getSnapshot().error;
    }
    return this;
  }

  /** Ends an effect, by default in the way that it does when all goes well. */
  finish(effect: Pending, output: object = this.#usual(effect)) {
    this.#apply(effect, output);
    this.onFinish?.(effect, output);
    return this.send({ type: `xstate.done.actor.${effect.id}`, output }, effect.owner);
  }

  fail(effect: Pending, message = "No space left on device") {
    const error = new Error(message);
    return this.send({ type: `xstate.error.actor.${effect.id}`, error }, effect.owner);
  }

  /** Lets other effects go well until this one is asked for. Other items are left waiting. */
  reach(name: string, itemId?: string): Pending {
    const concerns = ({ input }: Pending) => !itemId || (input?.itemId ?? itemId) === itemId;
    const find = () => this.pending().find((it) => it.name === name && concerns(it));
    this.#playUntil(find, `ask for ${name}`, concerns);
    return find();
  }

  /** Goes on to an effect, and ends it. */
  end(name: string, output?: object, itemId?: string) {
    return this.finish(this.reach(name, itemId), output);
  }

  agentEnds(facts: object, itemId?: string) {
    const effect = this.reach("execute", itemId);
    return this.finish(effect, this.agentRun(facts, effect.input));
  }

  agentRun(facts: object, { provider = "main", slot = 0 } = {}) {
    const [startedAt, endedAt] = [this.now, this.now + 1000];
    const conversation = { id: `talk-${endedAt}`, provider, slot, wording: "" };
    return { result: agentResult(facts), startedAt, endedAt, conversation };
  }

  /** Some work with a commit of its own. */
  work(itemId: string, facts = {}) {
    const commit = `work-${++this.#commits}`;
    return { itemId, base: "base", tree: "tree", commit, ref: `refs/${commit}`, ...facts };
  }

  /** Lets everything go well until the run has ended. */
  rest() {
    this.#playUntil(() => !isLive(this.state.status), "come to rest");
    return this;
  }

  /** Throws the actors away, and goes on from what JSON keeps of them, as a new runner does. */
  restart() {
    const wasLive = isLive(this.state.status);
    const snapshot = JSON.parse(JSON.stringify(this.actor.getPersistedSnapshot()));
    this.actor.stop();
    this.#boot(snapshot);
    return wasLive ? this.send({ type: "RESUME", afterCrash: this.options }) : this;
  }

  /** Starts a new run from a resting loop. */
  resume() {
    return this.send({ type: "RESUME", setup: this.#setup() });
  }

  answer(itemId: string) {
    const asker = this.items.find(({ id }) => id === itemId);
    if (asker && awaitsHuman(asker)) asker.status = "pending";
    const questionsLeft = this.items.filter(awaitsHuman).length;
    return this.send({ type: "ANSWER", itemId, questionsLeft });
  }

  #playUntil(
    reached: () => unknown,
    goal: string,
    concerns: (effect: Pending) => boolean = () => true,
  ) {
    for (let steps = 0; !reached(); steps++) {
      const next = this.pending().find(concerns);
      if (!next || steps > 2000) throw new Error(`The loop does not ${goal} from ${this.path}.`);
      this.finish(next);
    }
  }

  #setup() {
    const run = { startedAt: new Date(this.now).toISOString(), branch: "work", unreviewed: [] };
    return { ...run, options: this.options, costIsEstimate: false, baseCommitHash: null };
  }

  #boot(snapshot?: any) {
    const listen = (actor: any) => actor.on("*", (event: object) => this.events.push(event));
    this.actor = createActor(loopMachine, { input: this.#setup(), snapshot });
    [this.actor, ...this.itemActors].forEach(listen);
    this.actor.system.inspect(({ type, actorRef, snapshot: seen }: any) => {
      if (type === "@xstate.actor" && isItemActor(actorRef)) listen(actorRef);
      if (seen?.machine) visited.add(`${seen.machine.id}.${pathOf(seen)}`);
    });
    // `send` throws it. Without a listener XState would throw it again later.
    this.actor.subscribe({ error() {} });
    this.actor.start();
  }

  #usual({ name, input }: Pending): object {
    const { items, now } = this;
    const landed = { kind: "landed", commitSha: "abc", filesChanged: 1, at: now };
    const around = { items, now, archived: new Set<string>(), providerOf: (it) => it.provider };
    const { itemId, claim, commit, onto, after } = input ?? {};
    const outputs = {
      open: () => ({ head: "base", landed: [] }),
      usageCheck: () => ({ usage: input.streamed, now }),
      select: () => dispatch(input, around),
      review: () => ({ findings: { items: [], summary: "Fine" } }),
      addFindings: () => ({ itemsCreated: 0, summary: "Fine" }),
      close: () => ({ questions: items.filter(awaitsHuman).length }),
      prepare: () => ({ base: onto ?? "base", wording: [] }),
      execute: () => this.agentRun(AGENT.done, input),
      probe: () => this.agentRun(AGENT.done),
      capture: () => ({ work: this.work(itemId, { claim }), edited: true }),
      inspect: () => ({ notes: [] }),
      stack: () => ({
        ...input,
        stacked: { onto: after ?? "base", commit: `stack-${++this.#commits}` },
        conflicts: [],
      }),
      verify: () => ({ kind: "passed", commit, onto, message: "", notes: [] }),
      land: () => landed,
      recover: () => (this.statuses[itemId] === "done" ? landed : { kind: "saved" }),
      park: () => ({ at: now }),
    };
    return outputs[name]?.() ?? {};
  }

  /** Ends an effect as usual, but for these facts. */
  finishWith(effect: Pending, facts: object) {
    return this.finish(effect, { ...this.#usual(effect), ...facts });
  }

  endWith(name: string, facts: object, itemId?: string) {
    return this.finishWith(this.reach(name, itemId), facts);
  }

  /** What an effect's outcome means for the backlog and the clock. */
  #apply({ name, input }: Pending, output: any) {
    const subject = this.items.find(({ id }) => id === input?.itemId);
    this.now = Math.max(this.now, input?.until ?? 0, (output.run ?? output).endedAt ?? 0);
    if (name === "prepare") subject.status = "in_progress";
    if (output.kind === "landed") subject.status = "done";
    if (name === "park" && subject.status === "in_progress") {
      subject.status = input.outcome.kind === "requeued" ? "pending" : "blocked";
      subject.needsHuman = input.outcome.kind === "needs_human";
    }
    if (name !== "open" && name !== "close") return;
    for (const stalled of this.items)
      if (stalled.status === "in_progress") stalled.status = "pending";
  }
}
