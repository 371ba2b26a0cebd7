// A peer: reads a session as a TypeScript extension would, parsing each line. Prints its time and what it found.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";

function outline(path, parseOnly) {
  const data = readFileSync(path);
  const turns = [];
  for (let at = 0, end; (end = data.indexOf(10, at)) >= 0; at = end + 1) {
    const { type, message, isSidechain, isMeta } = JSON.parse(data.toString("utf8", at, end));
    if (parseOnly || !message || isSidechain || isMeta) continue;
    const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
    const text = blocks.find((block) => block.type === "text")?.text;
    if (text && type === "user") turns.push({ prompt: text, answer: null });
    else if (text && type === "assistant" && turns.length) turns.at(-1).answer = text;
  }
  return turns;
}

const [path, rounds, mode] = process.argv.slice(2);
const seconds = [];
let turns;
for (let round = 0; round < Number(rounds); round++) {
  const start = performance.now();
  turns = outline(path, mode === "parse");
  seconds.push((performance.now() - start) / 1000);
}
const checksum = turns.reduce((sum, { prompt, answer }) => crc32(`${prompt}\0${answer}\0`, sum), 0);
console.log(JSON.stringify({ seconds, turns: turns.length, checksum }));
