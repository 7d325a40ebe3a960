// Places in a file, for errors that must not quote it: it may hold secrets.
export function lineAt(text: string, index: number): number {
  let line = 1;
  for (let i = text.indexOf("\n"); i >= 0 && i < index; i = text.indexOf("\n", i + 1)) line++;
  return line;
}

/** " (see line 7)" for the invalid JSON that starts at `start`. Empty where V8 gives no position. */
export function whereJsonFails(text: string, start = 0): string {
  try {
    JSON.parse(text.slice(start));
  } catch (error) {
    const position = /in JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(String(error))?.[1];
    if (position) return ` (see line ${lineAt(text, start + Number(position))})`;
  }
  return "";
}
