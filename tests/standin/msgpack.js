// As much MessagePack as the stand-in's page needs.
const msgpack = {
  encode(value) {
    const many = (small, large, size) => (size < 16 ? [small | size] : [large, size >> 8, size & 255]);
    const number = (tag, setter, size) => {
      const view = new DataView(new ArrayBuffer(size));
      view[setter](0, value);
      return [tag, ...new Uint8Array(view.buffer)];
    };
    if (value === null || value === undefined) return [0xc0];
    if (typeof value === "boolean") return [value ? 0xc3 : 0xc2];
    if (typeof value === "number") {
      if (value !== value >>> 0) return number(0xcb, "setFloat64", 8);
      return value < 128 ? [value] : number(0xce, "setUint32", 4);
    }
    if (typeof value === "string") {
      const bytes = new TextEncoder().encode(value);
      return [...(bytes.length < 32 ? [0xa0 | bytes.length] : [0xd9, bytes.length]), ...bytes];
    }
    if (Array.isArray(value)) return [...many(0x90, 0xdc, value.length), ...value.flatMap(msgpack.encode)];
    const entries = Object.entries(value);
    return [...many(0x80, 0xde, entries.length), ...entries.flat().flatMap(msgpack.encode)];
  },

  decode(buffer) {
    const view = new DataView(buffer);
    let at = 0;
    const take = (getter, size) => Number(view[getter]((at += size) - size));
    const text = (size) => new TextDecoder().decode(new Uint8Array(buffer, (at += size) - size, size));
    const list = (size) => Array.from({ length: size }, read);
    const map = (size) => Object.fromEntries(Array.from({ length: size }, () => [read(), read()]));
    const tagged = {
      0xc0: () => null,
      0xc2: () => false,
      0xc3: () => true,
      0xcb: () => take("getFloat64", 8),
      0xcc: () => take("getUint8", 1),
      0xcd: () => take("getUint16", 2),
      0xce: () => take("getUint32", 4),
      0xcf: () => take("getBigUint64", 8),
      0xd9: () => text(take("getUint8", 1)),
      0xdc: () => list(take("getUint16", 2)),
      0xde: () => map(take("getUint16", 2)),
    };
    function read() {
      const tag = take("getUint8", 1);
      if (tag < 0x80) return tag;
      if (tag < 0x90) return map(tag & 15);
      if (tag < 0xa0) return list(tag & 15);
      if (tag < 0xc0) return text(tag & 31);
      return tag >= 0xe0 ? tag - 256 : tagged[tag]();
    }
    return read();
  },
};
