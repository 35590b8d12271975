/** How Hive, Spark and pyarrow, and how DuckDB, name the folder of rows without a value. */
const NO_VALUE = ['__HIVE_DEFAULT_PARTITION__', 'NULL'];

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A folder named by hand, such as `discount=10%`.
    return text;
  }
}

/** The columns that a partitioned table keeps in the names of its folders, as in `day=3/arm=b/part-0.parquet`. */
export function partitionsOf(path: string): Map<string, string | null> {
  const pairs = path
    .split('/')
    .slice(0, -1)
    .flatMap((folder) => {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      return key ? [[unescaped(key), NO_VALUE.includes(value) ? null : unescaped(value)] as const] : [];
    });
  return new Map(pairs);
}
