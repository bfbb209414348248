import { buildIfStale, installIfStale } from "./bootstrap.js";

installIfStale();
if (process.argv.includes("--build")) buildIfStale();
