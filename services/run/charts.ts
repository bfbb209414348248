export { itemMachine } from "../../machines/item-machine.ts";
export { loopMachine } from "../../machines/loop-machine.ts";
