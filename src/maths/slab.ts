const SLAB_BYTES = 2 ** 16;

/**
 * Makes a source of zeroed arrays. A buffer takes longer to make and to collect than a short array takes to fill, so
 * short ones share a buffer. Any of them keeps all of it alive: give arrays of different lifetimes different sources.
 */
export function slabFloats(): (length: number) => Float64Array {
  let slab = new ArrayBuffer(0);
  let used = 0;
  return (length) => {
    const bytes = 8 * length;
    if (bytes > SLAB_BYTES / 8) return new Float64Array(length);
    if (used + bytes > slab.byteLength) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
    used += bytes;
    return new Float64Array(slab, used - bytes, length);
  };
}
