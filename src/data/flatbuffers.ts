/** Just enough of FlatBuffers to find things in Arrow's metadata. Places are offsets into the view. */

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** What the pointer at a place leads to. The pointer at 0 leads to the root table. */
export const follow = (view: DataView, at: number): number => at + view.getUint32(at, true);

/** Where a table's field is, or 0 if it was left out. */
export function fieldAt(view: DataView, table: number, field: number): number {
  const vtable = table - view.getInt32(table, true);
  const slot = 4 + 2 * field;
  const offset = slot < view.getUint16(vtable, true) ? view.getUint16(vtable + slot, true) : 0;
  return offset && table + offset;
}

/** Where the items of a table's vector are. Their count is in the four bytes before the first. */
export function itemsAt(view: DataView, table: number, field: number, itemBytes: number): number[] {
  const pointer = fieldAt(view, table, field);
  if (!pointer) return [];
  const vector = follow(view, pointer);
  const length = view.getUint32(vector, true);
  if (length * itemBytes > view.byteLength) throw new Error('its metadata is cut off');
  return Array.from({ length }, (_, index) => vector + 4 + itemBytes * index);
}
