import * as z from "zod";
import { providerConfigSchema } from "./marker.ts";

/** `~/.rauf/config.json` */
export const toolConfigSchema = z.looseObject({
  rootDirectory: z.string().optional(),
  port: z.int().min(0).max(65_535).optional(),
  theme: z.enum(["light", "dark", "system"]).optional(),
  defaultProvider: z.string().optional(),
  defaultAgent: z.string().optional(),
  providers: z.record(z.string(), providerConfigSchema).optional(),
  usageEndpoint: z.boolean().optional(),
});

export type ToolConfig = z.infer<typeof toolConfigSchema>;
