/** Items for a message, such as `a, b and 3 more`. */
export const listed = (items: readonly unknown[], most = 20): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
