// An adapter in JavaScript, for the npm package density-clustering, which returns groups of rows.
const { DBSCAN } = require("density-clustering");

let header = null, points = [];
console.log("refdbscan ready 1");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const numbers = line.split(" ").map(Number);
  if (header) points.push(numbers);
  else header = numbers;
  const [id, n, , eps, minPts] = header;
  if (points.length < n) return;
  const dbscan = new DBSCAN();
  const groups = dbscan.run(points, eps, minPts).map((rows) => `group ${rows.join(" ")}`);
  console.log(`refdbscan ${id} ${groups.join(" ")} noise ${dbscan.noise.join(" ")}`);
  header = null;
  points = [];
});
