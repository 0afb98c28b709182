// The types that descriptors.js is written in. Each converts a JavaScript value as Web IDL says,
// and writes it to the arena as webgpu.h lays it out.

import { addon } from "./addon.js";
import * as arena from "./arena.js";
import { featureOfFormat, TextureFormat } from "./enums.js";
import * as idl from "./idl.js";
import { handleOf } from "./object.js";

/**
 * @typedef {object} Type
 * @property {number} size
 * @property {(value: any, at: number) => void} write The memory starts as zeros.
 * @property {(at: number) => any} [read]
 * @property {(at: number) => void} [absent] What to do for a dictionary that lacks the member.
 * @property {string} [target] The member of the C struct, if its name differs. "" is the struct.
 */

/** @typedef {Type & { read: (at: number) => any }} Struct */

const UNDEFINED_32 = 0xffffffff;

/** @type {ReadonlySet<string>} Those of the device for which a descriptor is being written. */
let features = new Set();

/**
 * @param {{ [index: number]: number, BYTES_PER_ELEMENT: number }} memory
 * @param {(value: any) => number} convert
 * @returns {Type}
 */
function scalar(memory, convert) {
  const size = memory.BYTES_PER_ELEMENT;
  const shift = Math.log2(size);
  return {
    size,
    write: (value, at) => void (memory[at >> shift] = convert(value)),
    read: (at) => memory[at >> shift],
  };
}

/** @type {(convert: (value: any) => number) => Type} */
export const word = (convert) => scalar(arena.words, convert);

/** @type {(convert: (value: any) => number) => Type} */
export const wide = (convert) => ({
  size: 8,
  write: (value, at) => arena.put64(at, convert(value)),
  read: arena.get64,
});

export const u32 = word(idl.toU32);
export const i32 = word(idl.toI32);
export const u64 = wide(idl.toU64);
export const f32 = scalar(arena.floats, idl.toFloat);
export const f64 = scalar(arena.doubles, idl.toDouble);
export const boolean = word((value) => (value ? 1 : 0));
export const bitmask = wide(idl.toU32);

/** @type {Type} */
export const text = {
  size: 16,
  write: (value, at) => arena.putText(at, `${value}`),
  read: (at) => addon.readText(arena.base + at),
};

/** @type {(type: Type) => Type} */
export const required = (type) => ({
  ...type,
  absent() {
    throw new idl.ConversionError("it is required");
  },
});

/** @type {(type: Type, value: unknown) => Type} With a default. */
export const or = (type, value) => ({ ...type, absent: (at) => type.write(value, at) });

/** @type {(type: Type) => Type} Null is written as zeros. */
export const nullable = (type) => ({
  ...type,
  write: (value, at) => void (value === null || value === undefined || type.write(value, at)),
});

/**
 * A number whose absence webgpu.h marks by setting all bits. A program's own value of that size
 * becomes the next smaller one, which is as far out of range.
 * @type {Type}
 */
export const optionalU32 = {
  ...word((value) => Math.min(idl.toU32(value), UNDEFINED_32 - 1)),
  absent: (at) => void (arena.words[at >> 2] = UNDEFINED_32),
};

/** @type {Type} */
export const optionalU64 = { ...u64, absent: (at) => arena.put64(at, -1) };

/** @type {Type} */
export const optionalF32 = { ...f32, absent: (at) => void (arena.floats[at >> 2] = NaN) };

/** @type {Type} */
export const optionalBoolean = {
  ...boolean,
  absent: (at) => void (arena.words[at >> 2] = addon.constants.OptionalBool_Undefined),
};

/** @type {Type} An absent string is not an empty one. */
export const optionalText = { ...text, absent: (at) => arena.put64(at + 8, -1) };

/** @type {(values: { value(name: unknown): number, name(value: number): string }) => Type} */
export const oneOf = (values) => ({
  ...word((name) => values.value(name)),
  read: (at) => values.name(arena.words[at >> 2]),
});

/**
 * Throws unless the device has the feature.
 * @param {string | undefined} feature
 * @param {unknown} value
 */
export function requireFeature(feature, value) {
  if (feature === undefined || features.has(feature)) return;
  throw new idl.ConversionError(`'${value}' needs the feature '${feature}'`);
}

/** @type {Type} */
export const format = {
  ...oneOf(TextureFormat),
  write(name, at) {
    const value = TextureFormat.value(name);
    requireFeature(featureOfFormat.get(value), name);
    arena.words[at >> 2] = value;
  },
};

/** @type {(kind: Parameters<typeof handleOf>[1]) => Type} */
export const object = (kind) => wide((value) => handleOf(value, kind));

/**
 * @param {Type} type
 * @param {unknown} value
 * @returns {number} Where in the arena it was written.
 */
export function put(type, value) {
  const at = arena.allocate(type.size);
  type.write(value, at);
  return at;
}

/** @type {(type: Type) => Type} */
export const pointer = (type) => wide((value) => arena.base + put(type, value));

/**
 * @param {Type} type
 * @param {unknown[]} items
 * @returns {number} Where in the arena they were written.
 */
export function putAll(type, items) {
  const count = items.length;
  const first = arena.allocate(count * type.size);
  let index = 0;
  try {
    for (; index < count; ++index) type.write(items[index], first + index * type.size);
  } catch (error) {
    throw within(`[${index}]`, error);
  }
  return first;
}

/**
 * A pointer to items. Their count is the member before it.
 * @param {Type} type
 * @param {(value: any) => unknown[]} [itemsOf]
 * @returns {Type}
 */
export const sequence = (type, itemsOf = idl.toArray) => ({
  size: 8,
  write(value, at) {
    const items = itemsOf(value);
    arena.put64(at - 8, items.length);
    arena.put64(at, arena.base + putAll(type, items));
  },
  read(at) {
    const bytes = new Uint32Array((arena.get64(at - 8) * type.size) / 4);
    addon.read(arena.get64(at), bytes);
    const first = arena.allocate(bytes.byteLength);
    arena.words.set(bytes, first >> 2);
    return Array.from({ length: arena.get64(at - 8) }, (_, index) =>
      type.read?.(first + index * type.size),
    );
  },
});

/**
 * @param {string} place
 * @param {unknown} error
 */
function within(place, error) {
  if (!(error instanceof idl.ConversionError)) return error;
  return new idl.ConversionError(
    `${place}${/^(\.|\[\d)/.test(error.message) ? "" : ": "}${error.message}`,
  );
}

/** @param {unknown} error */
const plain = (error) =>
  error instanceof idl.ConversionError ? new TypeError(error.message.replace(/^\./, "")) : error;

/** @param {string} name Of a struct, or of one's member. */
function layoutOf(name) {
  const fact = addon.layout[name];
  if (fact === undefined) throw new Error(`webgpu.h has no ${name}`);
  return fact;
}

/**
 * @param {string} name The C struct's.
 * @param {Record<string, Type>} types By the names of the dictionary's members.
 * @returns {Struct}
 */
export function struct(name, types) {
  const members = Object.entries(types).map(([key, { write, read, absent, target = key }]) => {
    const offset = target === "" ? 0 : layoutOf(`${name}.${target}`);
    return { key, offset, write, read, absent };
  });
  return {
    size: layoutOf(name),
    write(value, at) {
      const given = value ?? {};
      if (Object(given) !== given) throw new idl.ConversionError(`${String(value)} is no object`);
      let index = 0;
      try {
        for (; index < members.length; ++index) {
          const member = members[index];
          const part = given[member.key];
          if (part !== undefined) member.write(part, at + member.offset);
          else member.absent?.(at + member.offset);
        }
      } catch (error) {
        throw within(`.${members[index].key}`, error);
      }
    },
    read: (at) => Object.fromEntries(members.map((it) => [it.key, it.read?.(at + it.offset)])),
  };
}

/**
 * A struct that a sequence can stand for, such as [width, height].
 * @param {string} name
 * @param {Record<string, Type>} types
 * @returns {Struct}
 */
export function tuple(name, types) {
  const type = struct(name, types);
  const keys = Object.keys(types);
  return {
    ...type,
    write(value, at) {
      if (!idl.isSequence(value)) return type.write(value, at);
      const items = idl.toArray(value);
      if (items.length > keys.length) {
        throw new idl.ConversionError(
          `it has ${items.length} items, and at most ${keys.length} fit`,
        );
      }
      /** @type {Record<string, unknown>} */
      const named = {};
      for (let index = 0; index < items.length; ++index) named[keys[index]] = items[index] ?? NaN;
      type.write(named, at);
    },
  };
}

/**
 * A member that webgpu.h has in an extension struct.
 * @param {string} name That struct's.
 * @param {string} member
 * @param {Type} type
 * @returns {Type}
 */
export function chained(name, member, type) {
  const size = layoutOf(name);
  const offset = member === "" ? 0 : layoutOf(`${name}.${member}`);
  const sType = addon.constants[`SType_${name}`];
  return {
    size: 8,
    target: "nextInChain",
    write(value, at) {
      const link = arena.allocate(size);
      arena.put64(link, arena.get64(at));
      arena.words[(link + 8) >> 2] = sType;
      arena.put64(at, arena.base + link);
      type.write(value, link + offset);
    },
  };
}

/**
 * Runs `body`, which may write to the arena for a device with those features, and frees that.
 * @template T
 * @param {ReadonlySet<string>} allowed
 * @param {() => T} body
 */
export function scoped(allowed, body) {
  const mark = arena.mark();
  const outer = features;
  features = allowed;
  try {
    return body();
  } catch (error) {
    throw plain(error);
  } finally {
    features = outer;
    arena.restore(mark);
  }
}

/** @type {(type: Type, value: unknown) => number} Writes it, and returns its address. */
export const addressOf = (type, value) => arena.base + put(type, value);
