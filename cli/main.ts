#!/usr/bin/env node
// Node parses a whole bundle before it runs any of it. The verbs that show a run have a small one.
if (/^(status|follow|report|version)$/.test(process.argv[2] ?? "")) require("./reading.js");
else require("./commands.js");
