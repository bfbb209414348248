export { itemMachine } from "../../machines/item/item-machine.ts";
export { loopMachine } from "../../machines/loop/loop-machine.ts";
export { queueMachine } from "../../machines/queue/queue-machine.ts";
