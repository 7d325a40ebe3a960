// The authenticator turns mapRoles and mapUsers into JSON before it looks at any field.
import { BARE_TEMPLATE, MAX_DEPTH, refuse, TOO_DEEP, tooLarge, unreadable, unsure } from "./refusal";
import { isNull, isNumberOrBoolean, NOT_FINITE } from "./scalars";
import { follow, type Node } from "./tree";

/** No field takes a number or a boolean, so their values do not matter. */
const NOT_TEXT = Symbol();
export type Fields = Map<string, Value>;
export type Value = string | null | typeof NOT_TEXT | Value[] | Fields;

/** Within these, Go's limit on aliases is a flat 99% of the nodes read, and our work stays small. */
const MAX_ALIASED_NODES = 200_000;
const MAX_ALIASED_CHARACTERS = 4_000_000;
const ALIAS_BOMB = tooLarge("is repeated too often through aliases; write the entries out");
const BAD_MERGE = unreadable("merges something that is not a map; give << a map or a list of maps");

/** Expands aliases and merges in Go's order, counting nodes as Go does. */
class Expansion {
  private nodes = 1;
  private aliasedNodes = 0;
  private aliasedCharacters = 0;

  constructor(private readonly text: string) {}

  /** A map's fields go `into` the given one, which is how a merge overrides the fields above it. */
  value(node: Node, depth: number, aliased: boolean, into?: Fields): Value {
    if (depth > MAX_DEPTH) refuse(this.text, node.offset, TOO_DEEP);
    this.count(node, aliased);
    switch (node.kind) {
      case "alias":
        return this.value(node.target, depth, true, into);
      case "list":
        return node.children.map((child) => this.value(child, depth + 1, aliased));
      case "map":
        return this.fields(node.children, depth + 1, aliased, into ?? new Map<string, Value>());
      case "scalar":
        if (!node.plain) return node.text;
        if (NOT_FINITE.test(node.text)) {
          refuse(this.text, node.offset, unsure("has a number that JSON cannot hold; quote it"));
        }
        if (isNull(node)) return null;
        return isNumberOrBoolean(node.text) ? NOT_TEXT : node.text;
    }
  }

  private count(node: Node, aliased: boolean): void {
    this.nodes++;
    if (!aliased) return;
    this.aliasedNodes++;
    if (node.kind === "scalar") this.aliasedCharacters += node.text.length;
    if (
      (this.nodes > 1000 && this.aliasedNodes / this.nodes > 0.99) ||
      this.aliasedNodes > MAX_ALIASED_NODES ||
      this.aliasedCharacters > MAX_ALIASED_CHARACTERS
    ) {
      refuse(this.text, node.offset, ALIAS_BOMB);
    }
  }

  private fields(children: readonly Node[], depth: number, aliased: boolean, into: Fields): Fields {
    for (let i = 0; i < children.length; i += 2) {
      const [key, value] = children.slice(i, i + 2) as [Node, Node];
      if (key.kind === "scalar" && key.plain && key.text === "<<") {
        for (const source of value.kind === "list" ? value.children.toReversed() : [value]) {
          if (follow(source).kind !== "map") refuse(this.text, key.offset, BAD_MERGE);
          this.value(source, depth, aliased, into);
        }
      } else {
        into.set(this.name(key, depth, aliased), this.value(value, depth, aliased));
      }
    }
    return into;
  }

  private name(key: Node, depth: number, aliased: boolean): string {
    const node = follow(key);
    if (node.kind !== "scalar") refuse(this.text, key.offset, BARE_TEMPLATE);
    const value = this.value(key, depth, aliased);
    // Go cannot turn null, or an integer from 2^63 (18 characters in hexadecimal), into a JSON key.
    if (value === null || (value === NOT_TEXT && node.text.length >= 18)) {
      refuse(this.text, key.offset, unsure("has a field name that is null or a huge number; quote it"));
    }
    return node.text;
  }
}

export const expand = (text: string, root: Node): Value => new Expansion(text).value(root, 1, false);
