import { useEffect, useState } from 'react';
import { getErrorMessage } from '../../../common/errors.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import { showError } from '../../state/notice.ts';
import { useRoute } from '../../state/route.ts';
import { areProjectFiles, openOrImport } from './project-file.ts';

async function listDirectoryFiles(directory: FileSystemDirectoryEntry, prefix: string): Promise<ChosenFile[]> {
  const reader = directory.createReader();
  const files: ChosenFile[] = [];
  for (;;) {
    // `readEntries` returns at most 100 entries per call.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files.sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      const name = prefix + entry.name;
      if (entry.isDirectory) files.push(...(await listDirectoryFiles(entry as FileSystemDirectoryEntry, `${name}/`)));
      else
        files.push({
          name,
          blob: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        });
    }
  }
}

/** Names files relative to the dropped directory. If several are dropped, each directory's name is kept as a prefix. */
async function readDroppedFiles({ items }: DataTransfer): Promise<{ files: ChosenFile[]; folder?: string }> {
  const entries = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const directoryNames = entries.flatMap(({ entry }) => (entry?.isDirectory ? entry.name : []));
  const fileLists = entries.map(({ entry, file }) => {
    if (entry?.isDirectory)
      return listDirectoryFiles(entry as FileSystemDirectoryEntry, directoryNames.length > 1 ? `${entry.name}/` : '');
    return file ? [{ name: file.name, blob: file }] : [];
  });
  return {
    files: (await Promise.all(fileLists)).flat(),
    folder: directoryNames.length === 1 ? directoryNames[0] : undefined,
  };
}

async function handleDroppedFiles({
  files,
  folder: directoryName,
}: Awaited<ReturnType<typeof readDroppedFiles>>): Promise<void> {
  const route = useRoute.getState();
  const screen = route.page === 'project' ? route.screen : route.page;
  const areExemplarFiles = await areProjectFiles(files);
  if (screen === 'lab' && !areExemplarFiles) await (await import('../lab/lab.ts')).addFiles(files);
  else if ((screen === 'apply' || screen === 'model') && !areExemplarFiles)
    await (await import('../apply/inference.ts')).applyLoadedModel({ files });
  else if (screen === 'readers' && areExemplarFiles)
    await (await import('../annotators/annotators.ts')).mergeFiles(files);
  else await openOrImport(files, directoryName);
}

/**
 * Passes dropped files and directories to the current screen if it accepts them, and otherwise opens or imports
 * them. Returns whether files are being dragged over the page.
 */
export function useFileDrop(): boolean {
  const [isDragging, setIsDragging] = useState(false);
  useEffect(() => {
    const abortController = new AbortController();
    const addDragListener = (
      type: 'dragover' | 'dragleave' | 'drop',
      handleTransfer: (transfer: DataTransfer, event: DragEvent) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handleTransfer(event.dataTransfer, event);
      };
      addEventListener(type, listener, { signal: abortController.signal });
    };
    addDragListener('dragover', () => setIsDragging(true));
    addDragListener('dragleave', (_, event) => setIsDragging(event.relatedTarget !== null));
    addDragListener('drop', (transfer) => {
      setIsDragging(false);
      readDroppedFiles(transfer).then(handleDroppedFiles, (error) =>
        showError(`The files could not be opened: ${getErrorMessage(error)}`),
      );
    });
    return () => abortController.abort();
  }, []);
  return isDragging;
}
