import { type Data, DataType, Field, Float64, makeData, RecordBatch, Schema, Struct, Table } from 'apache-arrow';

function asFloats(data: Data): Data<Float64> {
  const { length, nullCount, nullBitmap, values } = data;
  const floats = values instanceof Float64Array ? values : new Float64Array(values.subarray(0, length));
  if (nullCount > 0) for (let row = 0; row < length; row++) if (!data.getValid(row)) floats[row] = Number.NaN;
  return makeData({ type: new Float64(), length, nullCount, nullBitmap, data: floats });
}

/**
 * A column's `toArray()` ignores which values are null, and shows the 0 that the file stores in their place. This puts
 * NaN there, in a table just read. They stay null, and an integer column that has any becomes float64, as in pandas.
 */
export function withUnknownsAsNaN(table: Table): Table {
  const { schema, batches } = table;
  const hasUnknowns = schema.fields.map(
    ({ type }, column) =>
      (DataType.isFloat(type) || DataType.isInt(type)) &&
      batches.some(({ data }) => data.children[column].nullCount > 0),
  );
  if (!hasUnknowns.includes(true)) return table;
  const fields = schema.fields.map((field, column) =>
    hasUnknowns[column] ? new Field(field.name, new Float64(), true) : field,
  );
  const widened = new Schema(fields, schema.metadata);
  const type = new Struct(fields);
  return new Table(
    widened,
    batches.map(({ data, numRows: length }) => {
      const children = data.children.map((child, column) => (hasUnknowns[column] ? asFloats(child) : child));
      return new RecordBatch(widened, makeData({ type, length, nullCount: 0, children }));
    }),
  );
}
