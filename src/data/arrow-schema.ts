/** Two types make Flechette refuse a whole table, even in an unused column. The layouts are those of Schema.fbs. */
import { fieldAt, follow, itemsAt } from './flatbuffers.ts';

const SCHEMA = { fields: 1 };
const FIELD = { typeId: 2, type: 3, children: 5 };
const INT = { id: 2, bitWidth: 0 };
const DECIMAL = { id: 7, scale: 1 };
const FIXED_SIZE_BINARY = 15;
/** Beyond any real scale. */
const NEGATIVE_SCALES = 1000;

/** A decimal's scale as it was before `mendSchema`. */
export const trueScale = (scale: number): number => (scale > NEGATIVE_SCALES ? NEGATIVE_SCALES - scale : scale);

function mendFields(view: DataView, table: number, list: number): void {
  for (const pointer of itemsAt(view, table, list, 4)) {
    const field = follow(view, pointer);
    const idAt = fieldAt(view, field, FIELD.typeId);
    const within = (place: number) => fieldAt(view, follow(view, fieldAt(view, field, FIELD.type)), place);
    const scaleAt = view.getUint8(idAt) === DECIMAL.id && within(DECIMAL.scale);
    if (scaleAt && view.getInt32(scaleAt, true) < 0) {
      view.setInt32(scaleAt, NEGATIVE_SCALES - view.getInt32(scaleAt, true), true);
    }
    const widthAt = view.getUint8(idAt) === INT.id && within(INT.bitWidth);
    if (widthAt && view.getInt32(widthAt, true) === 128) {
      view.setUint8(idAt, FIXED_SIZE_BINARY);
      view.setInt32(widthAt, 16, true);
    }
    mendFields(view, field, FIELD.children);
  }
}

/** In place, makes a decimal's negative scale a large positive one, and Polars' 128-bit integers plain bytes. */
export const mendSchema = (view: DataView, schema: number): void => mendFields(view, schema, SCHEMA.fields);
