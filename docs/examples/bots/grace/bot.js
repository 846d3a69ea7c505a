// Fire in reading order, and hide up to five ships upright along the bottom.
const place = ({ fleet, height }) =>
  fleet.map((length, ship) => {
    const column = String.fromCharCode(65 + 2 * ship);
    return `${column}${height - length + 1}-${column}${height}`;
  });

import("node:readline").then(({ createInterface }) =>
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { type, rules, board } = JSON.parse(line);
    if (type === "place") console.log(place(rules).join(" "));
    if (type === "turn") {
      const row = board.findIndex((marks) => marks.includes("."));
      console.log(JSON.stringify([row, board[row].indexOf(".")]));
    }
  }),
);
