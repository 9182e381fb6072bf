import { writeCsv } from '../src/io/exports/csv-writer.ts';
import { formatCsvRows, parseCsvRows } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { createWorkbook } from '../test/support/workbook.ts';
import { chooseFilesViaButton } from './support/labeling-helpers.ts';
import {
  downloadText,
  expect,
  expectAccessible,
  expectLabeled,
  getButton,
  goToScreen,
  importFile,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

const createFile = (name, contents) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });

function createData(seed) {
  const rows = generateRandomWalks(8, 12, seed).map((values, index) => [
    `s${index}`,
    ...values.map((value) => value.toFixed(3)),
  ]);
  return formatCsvRows([['id', ...Array.from({ length: 12 }, (_, index) => `t${index}`)], ...rows]);
}

async function exportLabels(page) {
  await goToScreen(page, 'Export');
  return downloadText(page, 'Only my labels, with rounds and notes');
}

async function importLabels(page, files) {
  await goToScreen(page, 'Data');
  await chooseFilesViaButton(page, 'Import labels', files);
}

test('label files ask for their encoding and data file, and conflicts become disagreements', async ({ page }) => {
  await importFile(page, 'march.csv', createData(1));
  await importLabels(page, createFile('march labels.csv', 'id,label\ns0,gut\n'));
  await expectLabeled(page, 1);
  await chooseFilesViaButton(page, 'Add files', createFile('april.csv', createData(2)));
  await getButton(page, 'Add to the project').click();
  await expect(page.getByRole('banner')).toContainText('1 of 16 labeled');

  const workbook = await createWorkbook({
    Labels: [['Titel'], ['Probe', 'Ort', 'label'], ['s0', 'Nord', 'anders'], ['s2', 'Süd', 'gut']],
  });
  const files = [createFile('a.csv', Buffer.from('id;label\ns0;böse\n', 'latin1')), createFile('b.xlsx', workbook)];
  await importLabels(page, files);
  await expect(getButton(page, 'windows-1252: s0;böse')).toBeVisible();
  await expectAccessible(page);
  await getButton(page, 'windows-1252: s0;böse').click();
  await expect(page.getByRole('dialog')).toContainText('a.csv: 1 id occurs');
  await getButton(page, /^april.csv/).click();
  await expect(page.getByRole('dialog')).toContainText('b.xlsx: 2 ids occur');
  await getButton(page, /^march.csv/).click();
  await expectLabeled(page, 3);
  await getButton(page, 'Settle the disagreements').click();
  await expect(page).toHaveURL(/readers/);
  await expect(page.getByRole('main')).toContainText(/b\.xlsx.*anders/);
  await reloadWhenSaved(page);
  expect(parseCsvRows(await exportLabels(page)).map(([id, label]) => `${id}=${label}`)).toEqual([
    's0=gut',
    's2=gut',
    'april.csv:s0=böse',
  ]);
});

test('the label export imports into a new project unchanged', async ({ page }) => {
  const text = writeCsv(
    ['id', 'label', 'source', 'round', 'unsure', 'note'],
    [
      ['s0', '1', 'person', 3, '', 'a, b; "c"\td'],
      ['s1', '1.0', 'group', 1, '', 'first line\nid;label\r\n# third'],
      ['s2', '?', 'imported', 0, '', '=1+1'],
      ['s3', '', '', '', 'yes', "'=quoted"],
      ['s4', '', '', '', '', 'NA'],
      ['s5', '', '', '', 'yes', ''],
    ],
  );
  await importFile(page, 'data.csv', createData(1));
  await importLabels(page, createFile('own.csv', text));
  await expect(page.getByText('Imported 3 labels, 2 unsure marks and 5 notes.')).toBeVisible();
  await reloadWhenSaved(page);
  await importLabels(page, createFile('own.csv', text));
  await expect(page.getByText('Imported 0 labels. The project had 3 more already.')).toBeVisible();
  expect(await exportLabels(page)).toBe(text);

  await importLabels(page, createFile('no rounds.csv', 'id,label\ns6,1\n'));
  await expectLabeled(page, 4);
  expect(await exportLabels(page)).toContain('s6,1,imported,3,');
});
