import type { StoredReadOptions } from '../io/read-options.ts';

/** Removes what may name a subject: filters, which a model never applies, and column names that are series ids. */
export function removeIdentifiers(
  { where: _filter, ...options }: StoredReadOptions,
  ids: readonly string[],
): StoredReadOptions {
  const { schema, additions } = options;
  const isId = (name: string) => ids.some((id) => id.endsWith(name) && (id === name || id.endsWith(`:${name}`)));
  const columns = schema?.columns?.map((column) =>
    column.role === 'value' && isId(column.name) ? { ...column, name: '' } : column,
  );
  return {
    ...options,
    ...(columns && { schema: { ...schema, columns } }),
    ...(additions && { additions: additions.map((addition) => removeIdentifiers(addition, ids)) }),
  };
}
