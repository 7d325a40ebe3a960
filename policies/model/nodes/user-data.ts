import { gunzipSync } from "node:zlib";

/** What an instance's user data says about joining a cluster. */
export interface Bootstrap {
  /** Absent where the script computes it. */
  readonly clusterName?: string;
  readonly isWindows: boolean;
}

const NAME = String.raw`["']?([0-9A-Za-z][\w-]*)(?![\w$-])`;
const FLAGS = String.raw`(?:[\s\\]+--[\w-]+[\s\\]+(?:"[^"]*"|'[^']*'|[^\s\\"'][^\s\\]*)){0,50}`;

/** How each family of node image is told its cluster: a sign of the family, then the name. */
const FAMILIES = [
  { sign: /\/etc\/eks\/bootstrap\.sh/, name: String.raw`/etc/eks/bootstrap\.sh${FLAGS}[\s\\]+${NAME}` },
  { sign: /kind: *NodeConfig/, name: String.raw`\bcluster:[^]{0,4096}?\bname: *${NAME}` },
  { sign: /\[settings\.kubernetes\]/, name: String.raw`cluster-name"? *= *${NAME}` },
  { sign: /-EKSClusterName/, name: String.raw`-EKSClusterName +${NAME}`, isWindows: true },
].map((family) => ({ ...family, name: new RegExp(family.name) }));

/** EC2 takes no more than this, even in base64. */
const MAX_LENGTH = 22_000;
/** Far more than any real script inflates to. */
const MAX_INFLATED = 2 ** 18;
const GZIP_MARK = 0x1f;
const MAX_PARTS = 10;
const BASE64_PART = /^Content-Transfer-Encoding: *base64\r?\n(?:.+\r?\n){0,20}\r?\n([\w+/=\r\n]+)/gim;

function decoded(text: string): string {
  if (!/^[\w+/=\r\n]+$/.test(text)) return text;
  const bytes = Buffer.from(text, "base64");
  if (bytes[0] !== GZIP_MARK) return bytes.toString();
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_INFLATED }).toString();
  } catch {
    return bytes.toString();
  }
}

/** The text of user data, whether it is plain, in base64, compressed, or in MIME parts that are. */
function unpacked(userData: string): string {
  const text = decoded(userData.slice(0, MAX_LENGTH));
  const parts = [...text.matchAll(BASE64_PART)].slice(0, MAX_PARTS);
  return [text, ...parts.map(([, part]) => decoded(String(part)))].join("\n");
}

export function readBootstrap(userData: string): Bootstrap | undefined {
  const script = unpacked(userData);
  const family = FAMILIES.find(({ sign }) => sign.test(script));
  if (!family) return undefined;
  const start = Math.max(script.search(family.sign) - MAX_LENGTH, 0);
  const clusterName = family.name.exec(script.slice(start, start + 2 * MAX_LENGTH))?.[1];
  return { clusterName, isWindows: family.isWindows === true };
}
