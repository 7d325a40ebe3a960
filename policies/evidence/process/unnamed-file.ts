import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Lends `use` the path of a private file with this content, which other programs can open too. On Linux
 * it has no name by the time it is filled, so that not even a kill leaves it behind.
 */
export async function withUnnamedFile<T>(
  parent: string,
  content: string,
  use: (path: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(parent, "aws-auth-guard-"));
  const remove = () => {
    rmSync(folder, { recursive: true, force: true });
  };
  const name = join(folder, "file");
  let descriptor: number | undefined;
  try {
    descriptor = openSync(name, "wx+", 0o600);
    const isLinux = process.platform === "linux";
    if (isLinux) remove();
    writeFileSync(descriptor, content);
    return await use(isLinux ? `/proc/${process.pid}/fd/${descriptor}` : name);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    remove();
  }
}
