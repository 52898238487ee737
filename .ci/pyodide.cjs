// Runs the source's examples on Pyodide, from the bundle named on the command line.
const fs = require("node:fs");

async function main() {
  const python = await require("pyodide").loadPyodide();
  python.FS.writeFile("/tmp/pylinreg.pyz", fs.readFileSync(process.argv[2]));
  process.exitCode = python.runPython(`
import sys
sys.path.insert(0, "/tmp/pylinreg.pyz")
from pylinreg.cli.main import main
main(["doctest"])
`);
}

main();
