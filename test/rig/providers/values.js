// Property values as they cross the provider protocol.
const { isDeepStrictEqual } = require("node:util");

const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";

function hasUnknown(value) {
  return JSON.stringify(value ?? null).includes(UNKNOWN);
}

function withoutSecretMarks(value) {
  if (Array.isArray(value)) return value.map(withoutSecretMarks);
  if (value === null || typeof value !== "object") return value;
  if (value[SIGNATURE_KEY] === SECRET_SIGNATURE) return withoutSecretMarks(value.value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutSecretMarks(item)]));
}

/** The top-level keys whose values differ, leaving out a provider's own `__` keys. */
function changedKeys(olds, news) {
  return Object.keys({ ...olds, ...news }).filter(
    (key) => !key.startsWith("__") && !isDeepStrictEqual(olds[key], news[key]),
  );
}

module.exports = { SIGNATURE_KEY, UNKNOWN, changedKeys, hasUnknown, withoutSecretMarks };
