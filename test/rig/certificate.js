const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

/** A self-signed certificate for 127.0.0.1. Gives what an HTTPS server takes, and the certificate's `file`. */
function certificateIn(dir) {
  const [key, file] = ["key.pem", "certificate.pem"].map((name) => path.join(dir, name));
  const options =
    "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=rig -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", file], { stdio: "ignore" });
  return { key: fs.readFileSync(key), cert: fs.readFileSync(file), file };
}

module.exports = { certificateIn };
