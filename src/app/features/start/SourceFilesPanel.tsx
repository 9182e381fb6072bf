import { formatCountWithNoun } from '../../../common/text-format.ts';
import { Button } from '../../components/controls.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { addSourceFiles, cancelRestoring, type PendingRestore } from './project-file.ts';

const MAX_LISTED_FILE_COUNT = 200;

function FileList({ title, names }: { title: string; names: readonly string[] }) {
  if (names.length === 0) return null;
  const omittedCount = names.length - MAX_LISTED_FILE_COUNT;
  return (
    <div className="stack tight">
      <h2>
        {title} ({names.length})
      </h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul aria-label={title} tabIndex={0}>
        {names.slice(0, MAX_LISTED_FILE_COUNT).map((name) => (
          <li key={name}>{name}</li>
        ))}
        {omittedCount > 0 && <li className="muted">and {formatCountWithNoun(omittedCount, 'more file')}</li>}
      </ul>
    </div>
  );
}

/** Asks for the source files of a labels-only backup. */
export function SourceFilesPanel({ project, sources }: PendingRestore) {
  return (
    <section className="panel stack source-files" aria-label="Source files">
      <div className="stack tight">
        <h1>Where are the source files of “{project.name}”?</h1>
        <p className="muted">
          This backup has {formatCountWithNoun(project.labeledCount, 'label')} and no samples. Drop or choose the files
          that the project was made from, their folder, or an earlier project file. They are recognised by their
          contents, so their names do not matter. You can add them in several steps.
        </p>
      </div>
      <div className="stack" aria-live="polite">
        <FileList title="Missing" names={sources.missing} />
        <FileList title="With other samples than were labeled" names={sources.different} />
      </div>
      <div className="row wrap">
        <FileButton look="primary" onChoose={addSourceFiles}>
          Choose the source files
        </FileButton>
        <FileButton folder onChoose={addSourceFiles}>
          Choose their folder
        </FileButton>
        <Button look="quiet" onClick={cancelRestoring}>
          Do not restore
        </Button>
      </div>
    </section>
  );
}
