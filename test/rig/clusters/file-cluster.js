// The light rig's cluster: its aws-auth and its node classes, in a file that the stand-in kubectl can read too.
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

// Reserved never to resolve, so nothing can connect to it.
const DOMAIN = "eks.invalid";

const ownedKeys = (entry) => Object.keys(entry.fieldsV1["f:data"]).map((field) => field.slice("f:".length));

function managedFieldsEntry(manager, operation, keys) {
  const fields = Object.fromEntries(keys.map((key) => [`f:${key}`, {}]));
  return { apiVersion: "v1", fieldsType: "FieldsV1", fieldsV1: { "f:data": fields }, manager, operation };
}

/** Gives `manager` the data keys in `owned`, and takes those in `taken` from everyone else. */
function reassign(managedFields, { manager, operation, owned, taken }) {
  const others = managedFields
    .filter((entry) => entry.manager !== manager)
    .map((entry) => {
      const kept = ownedKeys(entry).filter((key) => !taken.includes(key));
      return managedFieldsEntry(entry.manager, entry.operation, kept);
    });
  return [...others, managedFieldsEntry(manager, operation, owned)].filter(
    (entry) => entry.operation === "Apply" || ownedKeys(entry).length > 0,
  );
}

function emptyMap() {
  const metadata = { name: "aws-auth", namespace: "kube-system", uid: randomUUID(), managedFields: [] };
  return { apiVersion: "v1", kind: "ConfigMap", metadata, data: {} };
}

class FileCluster {
  certificate = Buffer.from("not a certificate").toString("base64");
  #file;

  constructor(dir, endpoint) {
    this.endpoint = endpoint;
    this.#file = path.join(dir, `${encodeURIComponent(endpoint)}.json`);
  }

  static create(dir) {
    const cluster = new FileCluster(dir, `https://${randomUUID()}.${DOMAIN}`);
    cluster.#save({ revision: 0 });
    return cluster;
  }

  get exists() {
    return fs.existsSync(this.#file);
  }

  read() {
    return this.#load().map;
  }

  /** Sets data keys as a plain update does; null removes a key. */
  write(data, manager) {
    const map = this.read() ?? emptyMap();
    const taken = Object.keys(data).filter((key) => data[key] !== map.data[key]);
    const before = map.metadata.managedFields.filter((entry) => entry.manager === manager).flatMap(ownedKeys);
    map.data = Object.fromEntries(
      Object.entries({ ...map.data, ...data }).filter(([, text]) => text !== null),
    );
    const owned = [...before, ...taken].filter((key) => key in map.data);
    const change = { manager, operation: "Update", owned, taken };
    map.metadata.managedFields = reassign(map.metadata.managedFields, change);
    this.#commit(map);
  }

  /** Server-side apply, with ownership tracked for data keys only. */
  apply({ data = {}, metadata = {}, immutable }, { manager, force, dryRun }) {
    const map = this.read() ?? emptyMap();
    const others = map.metadata.managedFields.filter((entry) => entry.manager !== manager);
    const taken = Object.keys(data).filter((key) => data[key] !== map.data[key]);
    const rival = others.find((entry) => ownedKeys(entry).some((key) => taken.includes(key)));
    if (rival && !force)
      throw new Error(`Apply failed with 1 conflict: conflict with "${rival.manager}" using v1`);

    const othersKeys = others.flatMap(ownedKeys);
    const othersData = Object.entries(map.data).filter(([key]) => othersKeys.includes(key));
    const change = { manager, operation: "Apply", owned: Object.keys(data), taken };
    const applied = {
      ...map,
      immutable,
      data: { ...Object.fromEntries(othersData), ...data },
      metadata: { ...map.metadata, ...metadata, managedFields: reassign(map.metadata.managedFields, change) },
    };
    return dryRun ? applied : this.#commit(applied);
  }

  /** Hands the keys of every manager that `isAbsorbed` picks to `manager`, as if it had applied them. */
  absorb(isAbsorbed, manager) {
    const map = this.read();
    if (!map?.metadata.managedFields.some(isAbsorbed)) return;
    const { managedFields } = map.metadata;
    const isMerged = (entry) => entry.manager === manager || isAbsorbed(entry);
    const owned = managedFields.filter(isMerged).flatMap(ownedKeys);
    const others = managedFields.filter((entry) => !isMerged(entry));
    map.metadata.managedFields = [...others, managedFieldsEntry(manager, "Apply", owned)];
    this.#commit(map);
  }

  remove() {
    this.#save({ ...this.#load(), map: undefined });
  }

  /** The manifests of its node classes. */
  objects() {
    return Object.values(this.#load().objects ?? {});
  }

  /** Without a `manifest`, deletes the object. */
  setObject({ kind, metadata }, manifest) {
    const content = this.#load();
    this.#save({ ...content, objects: { ...content.objects, [`${kind}/${metadata.name}`]: manifest } });
  }

  /** Gives a function that puts it back as it is now, even after `release`. */
  snapshot() {
    const content = this.#load();
    return () => this.#save(content);
  }

  release() {
    fs.rmSync(this.#file);
  }

  #commit(map) {
    const revision = this.#load().revision + 1;
    map.metadata.resourceVersion = String(revision);
    this.#save({ ...this.#load(), revision, map });
    return map;
  }

  #load() {
    return JSON.parse(fs.readFileSync(this.#file, "utf8"));
  }

  #save(content) {
    // Renamed into place, because kubectl may be reading it.
    fs.writeFileSync(`${this.#file}.new`, JSON.stringify(content));
    fs.renameSync(`${this.#file}.new`, this.#file);
  }
}

module.exports = { FileCluster };
