#!/usr/bin/env node
// Node parses a whole bundle before it runs any of it. Scripts poll `status`, so that has a small one.
if (process.argv[2] === "status") require("./status.js");
else require("./commands.js");
