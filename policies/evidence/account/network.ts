// The SDK's HTTP handler, with what the provider and the AWS CLI honour and the SDK does not: proxies and a CA bundle.
import { Agent } from "node:https";
import { checkServerIdentity, type ConnectionOptions, createSecureContext } from "node:tls";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { Unreadable } from "./failures";

export interface Network {
  readonly httpProxy?: string;
  readonly httpsProxy?: string;
  readonly noProxy?: string;
  /** The text of the only certificate authorities to trust. */
  readonly authorities?: string;
  readonly isInsecure?: boolean;
  readonly timeLimitMs: number;
}

export type Handler = Pick<NodeHttpHandler, "handle">;

const CONNECT_MS = 10_000;
/** A connection that is silent for so long is tried again. */
const SILENCE_MS = 20_000;

/** The agent's own options are for the proxy alone. */
class Tunnel extends HttpsProxyAgent<string> {
  constructor(
    proxy: URL,
    private readonly tls: ConnectionOptions,
  ) {
    super(proxy, { keepAlive: true, ...tls });
  }

  override connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    // The agent would check the certificate of an endpoint that is an IP address against "localhost".
    const tls: ConnectionOptions = {
      ...this.tls,
      checkServerIdentity: (_, certificate) => checkServerIdentity(String(options.host), certificate),
    };
    return super.connect(request, { ...options, ...(tls as object) });
  }
}

function isExempt(noProxy: string, hostname: string, port: number): boolean {
  const names = noProxy.toLowerCase().split(/[\s,]+/);
  const suffixes = names.map((name) => name.replace(/^\*?\./, "").replace(new RegExp(`:${port}$`), ""));
  return suffixes.some((suffix) => suffix === "*" || `.${hostname}`.endsWith(`.${suffix}`));
}

function urlOf(proxy: string): URL {
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Unreadable({
    cause: "the address of the proxy is not an HTTP or HTTPS URL",
    cure: "Correct HTTPS_PROXY, or the AWS provider's `httpsProxy`.",
  });
}

export function handlerFor(network: Network): Handler {
  const { httpProxy, httpsProxy, noProxy = "", authorities, isInsecure, timeLimitMs } = network;
  const tls = {
    ...(authorities !== undefined && { secureContext: createSecureContext({ ca: authorities }) }),
    ...(isInsecure && { rejectUnauthorized: false }),
  };
  const limits = { connectionTimeout: CONNECT_MS, socketTimeout: SILENCE_MS };
  const direct = new NodeHttpHandler({ ...limits, httpsAgent: new Agent({ keepAlive: true, ...tls }) });
  const proxied = new Map<string, NodeHttpHandler>();

  function through(proxy: string): NodeHttpHandler {
    const handler =
      proxied.get(proxy) ??
      new NodeHttpHandler({
        ...limits,
        httpAgent: new HttpProxyAgent(urlOf(proxy), { keepAlive: true }),
        httpsAgent: new Tunnel(urlOf(proxy), tls),
      });
    proxied.set(proxy, handler);
    return handler;
  }

  return {
    handle(request, options) {
      const [proxy, port] = request.protocol === "https:" ? [httpsProxy, 443] : [httpProxy, 80];
      const isDirect = !proxy || isExempt(noProxy, request.hostname, request.port ?? port);
      // A call that fetches credentials belongs to no query, and must end all the same.
      const abortSignal = options?.abortSignal ?? AbortSignal.timeout(timeLimitMs);
      return (isDirect ? direct : through(proxy)).handle(request, { ...options, abortSignal });
    },
  };
}
