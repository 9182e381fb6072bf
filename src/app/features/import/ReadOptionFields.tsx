import { AXES, DECIMALS, ENCODINGS, type ReadOptions, SEPARATORS } from '../../../io/read-options.ts';
import type { ReadOutcome } from '../../../platform/browser/workers/reading.ts';
import { MenuField, type Options } from '../../components/controls.tsx';
import { DeferredListField, DeferredTextField } from './DeferredTextField.tsx';
import { changeOptions, choosePart } from './importing.ts';

type Preview = NonNullable<ReadOutcome['preview']>;

interface Props {
  options: ReadOptions;
}

const LAYOUTS = [
  ['rows', 'A series a row'],
  ['columns', 'A series a column'],
  ['recording', 'One recording, a sample a row'],
  ['long', 'Long form: an id and a sample a row'],
  ['features', 'A feature table'],
] as const;

const DATE_ORDERS = [
  ['', 'Detect'],
  ['dmy', 'Day first'],
  ['mdy', 'Month first'],
  ['ymd', 'Year first'],
] as const;

const createMenuOptions = <Value extends string>(values: readonly Value[]): Options<Value> =>
  values.map((value) => [value, value[0].toUpperCase() + value.slice(1).replaceAll(',', ', ')]);

function TableOptionFields({ table, options }: Props & { table: NonNullable<Preview['table']> }) {
  const columnOptions: Options<string> = [
    ['none', 'None'],
    ...table.columns.map(
      ({ number, name }) => [`${number}`, name ? `${number}: ${name}` : `Column ${number}`] as const,
    ),
  ];
  const renderColumnField = (label: string, role: string, key: keyof ReadOptions) => (
    <MenuField
      label={label}
      value={String(table.columns.find((column) => column.role === role)?.number ?? 'none')}
      options={columnOptions}
      onChange={(column) => changeOptions({ [key]: column })}
    />
  );
  const hasSamplePerRow = table.layout !== 'rows' && table.layout !== 'features';
  const placeholder = 'Names or numbers, parted by commas';
  return (
    <>
      <MenuField
        label="Layout"
        value={table.layout}
        options={LAYOUTS}
        onChange={(layout) => changeOptions({ layout })}
      />
      <div className="field-pairs">
        {table.text && (
          <>
            <MenuField
              label="Separator"
              value={table.text.separator}
              options={createMenuOptions(SEPARATORS)}
              onChange={(separator) => changeOptions({ separator })}
            />
            <MenuField
              label="Decimal mark"
              value={table.decimal}
              options={createMenuOptions(DECIMALS)}
              onChange={(decimal) => changeOptions({ decimal })}
            />
          </>
        )}
        <MenuField
          label="First row"
          value={table.header ? 'header' : 'data'}
          options={[
            ['header', 'A header'],
            ['data', 'Data'],
          ]}
          onChange={(row) => changeOptions({ header: row === 'header' })}
        />
        <DeferredTextField
          label="Lines to skip"
          type="number"
          value={table.skipLines}
          onCommit={(text = '') => changeOptions({ skipLines: /^\d+$/.test(text) ? Number(text) : undefined })}
        />
        {renderColumnField('Id column', 'id', 'idColumn')}
        {renderColumnField('Class column', 'class', 'labelColumn')}
        {hasSamplePerRow && renderColumnField('Time column', 'time', 'timeColumn')}
        {hasSamplePerRow && (
          <MenuField
            label="Dates"
            value={options.dateOrder ?? ''}
            options={DATE_ORDERS}
            onChange={(order) => changeOptions({ dateOrder: order || undefined })}
          />
        )}
        {table.layout === 'long' && renderColumnField('Channel column', 'channel', 'channelColumn')}
      </div>
      <DeferredListField
        label="Columns to ignore"
        placeholder={placeholder}
        value={options.ignoreColumns}
        onCommit={(ignoreColumns) => changeOptions({ ignoreColumns })}
      />
      <DeferredListField
        label="Extra columns to keep"
        placeholder={placeholder}
        value={options.extraColumns}
        onCommit={(extraColumns) => changeOptions({ extraColumns })}
      />
    </>
  );
}

/** Each field shows the detected value until the user overrides it. */
export function ReadOptionFields({
  preview = {},
  options,
  hasDirectories,
}: {
  preview?: Preview;
  options: ReadOptions;
  hasDirectories: boolean;
}) {
  const { table, parts, axes, hasText } = preview;
  const encoding = options.encoding ?? table?.text?.encoding ?? '';
  const encodingOptions = [...new Set([encoding, ...ENCODINGS])].map(
    (name) => [name, name.toUpperCase() || 'The format’s own'] as const,
  );
  return (
    <>
      {parts && (
        <MenuField
          label={parts.kind}
          value={parts.chosen}
          options={parts.names.map((name) => [name, name])}
          onChange={choosePart}
        />
      )}
      {table && <TableOptionFields table={table} options={options} />}
      {axes && (
        <MenuField
          label="Axes of the array"
          value={axes}
          options={createMenuOptions(AXES)}
          onChange={(order) => changeOptions({ axes: order })}
        />
      )}
      {hasDirectories && (
        <MenuField
          label="Folder names"
          value={options.labelColumn === 'folder' ? 'folder' : ''}
          options={[
            ['', 'Are only part of the ids'],
            ['folder', 'Are the classes'],
          ]}
          onChange={(labelColumn) => changeOptions({ labelColumn: labelColumn || undefined })}
        />
      )}
      {(hasText || options.encoding) && (
        <MenuField
          label="Encoding"
          value={encoding}
          options={encodingOptions}
          onChange={(selectedEncoding) => changeOptions({ encoding: selectedEncoding || undefined })}
        />
      )}
    </>
  );
}
