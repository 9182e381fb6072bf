import { type ReactNode, useRef } from 'react';
import { Button } from './controls.tsx';

interface Props {
  look?: string;
  /** Selects a directory. Its files are named by their paths relative to it. */
  folder?: boolean;
  onChoose(files: { name: string; blob: Blob }[], directoryName?: string): void;
  children: ReactNode;
}

export function FileButton({ look, folder: selectsDirectory, onChoose, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button look={look} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(selectsDirectory && { webkitdirectory: '' })}
        onChange={({ target }) => {
          const selectedFiles = Array.from(target.files ?? []);
          const files = selectedFiles.map((file) => ({
            name: file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name,
            blob: file,
          }));
          if (selectsDirectory) files.sort((a, b) => (a.name < b.name ? -1 : 1));
          onChoose(files, selectedFiles[0]?.webkitRelativePath.split('/')[0] || undefined);
          // Reset the input, or selecting the same file again after correcting it would fire no change event.
          target.value = '';
        }}
      />
    </>
  );
}
