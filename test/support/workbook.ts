import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export async function createZip(texts) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(texts)) await zip.add(path, new TextReader(text));
  return zip.close();
}

function formatCell(cell, address) {
  if (typeof cell !== 'string') return `<c r="${address}"><v>${cell}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
}

function formatRow(cells, index) {
  const xml = cells.map((cell, column) => formatCell(cell, `${String.fromCharCode(65 + column)}${index + 1}`));
  return `<row r="${index + 1}">${xml.join('')}</row>`;
}

/** The bytes of an xlsx file. `sheets` maps each sheet's name to its rows, of at most 26 cells without markup. */
export function createWorkbook(sheets) {
  const names = Object.keys(sheets);
  const sheetTags = names.map((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="r${index}"/>`);
  const relationshipTags = names.map(
    (_, index) => `<Relationship Id="r${index}" Type="${RELATIONSHIPS}/worksheet" Target="sheet${index}.xml"/>`,
  );
  const worksheets = names.map((name, index) => [
    `xl/sheet${index}.xml`,
    `<worksheet xmlns="${MAIN}"><sheetData>${sheets[name].map(formatRow).join('')}</sheetData></worksheet>`,
  ]);
  return createZip({
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><sheets>${sheetTags.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relationshipTags.join('')}</Relationships>`,
    ...Object.fromEntries(worksheets),
  });
}
