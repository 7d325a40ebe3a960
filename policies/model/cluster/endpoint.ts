/** The one spelling of an API server's address, in which two can be compared. */
export function normalEndpoint(address: string | undefined): string | undefined {
  const host = address
    ?.trim()
    .toLowerCase()
    .replace(/^https:\/\/|\.?(:443)?\/*$/g, "");
  return host?.includes("://") ? host : host && `https://${host}`;
}

export function isEksServer(server: string | undefined): boolean {
  return /\.eks\.amazonaws\.com|\.api\.aws/i.test(String(server));
}
