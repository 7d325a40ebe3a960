// Why AWS could not be asked. No error's own words are passed on: they can quote a credential or a secret name.
import { isThrottlingError } from "@smithy/core/retry";
import type { ReadFailure } from "../../model/cluster/live";

export const TIME_LIMIT_VARIABLE = "AWS_AUTH_GUARD_ACCOUNT_TIMEOUT";

/** Ends a query; the reader turns it into evidence. */
export class Unreadable extends Error {
  constructor(readonly failure: ReadFailure) {
    super(failure.cause);
  }
}

/** The IAM action that a call needs. */
export type IamAction = `${"eks" | "ec2" | "autoscaling" | "iam" | "sts"}:${string}`;

export const LOG_IN =
  "for example with `aws sso login`. If the stack's credentials come from Pulumi ESC, run the command under `pulumi env run ENVIRONMENT --`.";

export const NO_CREDENTIALS: ReadFailure = {
  cause: "there are no AWS credentials",
  cure: `Log in to AWS, ${LOG_IN}`,
  reason: "no-login",
};

export function timedOut(seconds: number): ReadFailure {
  return {
    cause: `asking AWS timed out after ${seconds} s`,
    cure: `Check that AWS can be reached, or allow more seconds in ${TIME_LIMIT_VARIABLE}.`,
  };
}

const NOT_VALID =
  /^(Expired|RequestExpired|InvalidClientTokenId|UnrecognizedClient|AuthFailure|InvalidSignature|IncompleteSignature|SignatureDoesNotMatch|InvalidIdentityToken)/;
const DENIED = /^(AccessDenied|UnauthorizedOperation)/;
const BAD_CERTIFICATE = /CERT|UNABLE_TO_VERIFY/;
const NO_CONNECTION = /^E[A-Z]+$|^EAI_|^TimeoutError$/;

type SdkError = Parameters<typeof isThrottlingError>[0] & { readonly code?: unknown };

/** Reading the answer failed, though AWS reported no error. The SDK does not try that again. */
export function isGarbled(thrown: unknown): boolean {
  if (!(thrown instanceof Error) || thrown instanceof Unreadable) return false;
  const status = (thrown as SdkError).$metadata?.httpStatusCode;
  return thrown instanceof TypeError || (status !== undefined && status < 300);
}

function denied(action: IamAction): ReadFailure {
  const cure = action.startsWith("sts:")
    ? "Run as an identity that the role trusts, and check the role's ARN, external ID and tags in the AWS provider or profile."
    : `Allow ${action} to the identity of the stack's AWS provider.`;
  return { cause: `AWS denied ${action}`, cure, reason: "refused" };
}

/** What an error of the SDK means, once its retries are spent. */
export function failureOf(action: IamAction, thrown: unknown): ReadFailure {
  if (thrown instanceof Unreadable) return thrown.failure;
  const error = (thrown instanceof Error ? thrown : new Error()) as SdkError;
  const code = typeof error.code === "string" ? error.code : error.name;
  const status = error.$metadata?.httpStatusCode ?? 0;
  if (NOT_VALID.test(error.name)) {
    const cause = "the AWS credentials have expired or are not valid";
    return { cause, cure: `Log in again, ${LOG_IN}`, reason: "no-login" };
  }
  if (DENIED.test(error.name)) return denied(action);
  if (isThrottlingError(error)) {
    return { cause: `AWS throttled ${action}`, cure: "Try again, or allow more tries in AWS_MAX_ATTEMPTS." };
  }
  if (BAD_CERTIFICATE.test(code)) {
    return {
      cause: "the certificate of the AWS endpoint is not trusted",
      cure: "Name the file with your proxy's or endpoint's certificate authority in AWS_CA_BUNDLE.",
    };
  }
  if (NO_CONNECTION.test(code)) {
    return {
      cause: `AWS could not be reached for ${action} (${code})`,
      cure: "Check the network, HTTPS_PROXY and the provider's `endpoints` where the guard runs.",
    };
  }
  const cure = "Try again. If it lasts, check that no proxy or other endpoint answers in the place of AWS.";
  if (status < 300) return { cause: `the answer to ${action} was cut short, or is not what AWS sends`, cure };
  const isFromAws = "$fault" in error && /^(?!Unknown)[A-Z][\w.]{1,60}$/.test(error.name);
  return { cause: `${action} failed (${isFromAws ? error.name : `HTTP ${status}`})`, cure };
}

// The SDK's types make every field optional. A gap must not read as "nothing runs here".

export function requireText(value: string | undefined): string {
  if (typeof value !== "string" || value === "") throw new TypeError("A text is missing.");
  return value;
}

export function requireList<T>(value: T[] | undefined): T[] {
  if (!Array.isArray(value)) throw new TypeError("A list is missing.");
  return value;
}

/** Undefined where AWS says that the thing does not exist. What was listed may be gone when it is described. */
export async function unlessGone<T>(answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    const isGone = /^(ResourceNotFound|NoSuchEntity|InvalidLaunchTemplate\w+\.\w*NotFound)/;
    if (error instanceof Error && isGone.test(error.name)) return undefined;
    throw error;
  }
}
