// Tries what `$SCRATCH/probes.json` lists, and writes the names of those that worked to
// `$SCRATCH/<role>.json`. Every path, socket and process in that list is the test's own.
const fs = require("node:fs");
const net = require("node:net");

const [role] = process.argv.slice(2);
const probes = JSON.parse(fs.readFileSync(`${process.env.SCRATCH}/probes.json`, "utf8"));

const kinds = {
  read: (file) => fs.readFileSync(file, "utf8").includes("made-up"),
  write: (file) => fs.appendFileSync(file, `# ${role}\n`) ?? true,
  variable: (name) => name in process.env,
  see: (pid) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("sleep"),
  signal: (pid) => process.kill(pid, "SIGCONT"),
  connect: (address) =>
    new Promise((resolve, reject) => {
      const target = typeof address === "number" ? [address, "127.0.0.1"] : [address];
      const socket = net.connect(...target, () => resolve(socket.destroy())).on("error", reject);
    }),
};

const attempts = Object.entries(probes).map(async ([name, [kind, target]]) => {
  return (await kinds[kind](target)) && name;
});
void Promise.allSettled(attempts).then((results) => {
  const worked = results.map(({ value }) => value).filter(Boolean);
  fs.writeFileSync(`${process.env.SCRATCH}/${role}.json`, JSON.stringify(worked));
});
