import * as z from "zod";

export const sandboxModeSchema = z.enum(["auto", "required", "strict", "off"]);

const names = z.array(z.string()).optional();

/** What commands in the sandbox may reach besides the usual. */
export const sandboxAllowSchema = z.looseObject({
  read: names,
  write: names,
  env: names,
  sockets: names,
  hosts: names,
});

export type SandboxMode = z.infer<typeof sandboxModeSchema>;
export type SandboxAllow = z.infer<typeof sandboxAllowSchema>;
