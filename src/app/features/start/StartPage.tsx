import { FlaskConical, FolderOpen, Upload } from 'lucide-react';
import { formatCount } from '../../../common/text-format.ts';
import { drawSeries } from '../../../data/demos/demo.ts';
import { demos } from '../../../data/demos/index.ts';
import { Random } from '../../../numerics/random.ts';
import { getSlotColor } from '../../../project/labels/classes.ts';
import { Thumbnail } from '../../charts/Thumbnail.tsx';
import { Button } from '../../components/controls.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { startDemo } from '../../state/projects.ts';
import { formatHref } from '../../state/route.ts';
import { TopBar } from '../../top-bar/TopBar.tsx';
import { chooseFiles } from '../import/importing.ts';
import { ProjectList } from './ProjectList.tsx';
import { openOrImport, openProjectFiles, useRestoring } from './project-file.ts';
import { SourceFilesPanel } from './SourceFilesPanel.tsx';
import './start.css';

/** One series from each of three classes of each demo. */
const PREVIEWS = demos.map((demo) =>
  [0, 1, 3].map((slot) => ({ slot, lanes: [{ values: drawSeries(demo, demo.classes[slot], new Random(slot + 4)) }] })),
);

export function StartPage() {
  const { pending } = useRestoring();
  if (pending)
    return (
      <>
        <TopBar />
        <main>
          <div className="page start">
            <SourceFilesPanel {...pending} />
          </div>
        </main>
      </>
    );
  return (
    <>
      <TopBar>
        <span className="grow" />
        <a className="button quiet" href={formatHref({ page: 'lab' })}>
          <FlaskConical />
          Lab
        </a>
      </TopBar>
      <main>
        <div className="page start">
          <section className="welcome">
            <div className="stack">
              <h1>
                Label a few series.
                <br />A model labels the rest.
              </h1>
              <p className="muted">
                Exemplar picks the signals that are most worth your time, and shows them on one page. Your data stays in
                this browser.
              </p>
            </div>
            <div className="drop-zone">
              <Upload />
              <h2>Drop files or a folder here</h2>
              <p className="muted small">
                CSV, Excel, Parquet, WAV, FLAC, MP3, Ogg, EDF, WFDB, MATLAB, NumPy, .ts, ARFF or a zip of them
              </p>
              <div className="row">
                <FileButton look="primary large" onChoose={(files) => openOrImport(files)}>
                  Choose files
                </FileButton>
                <FileButton
                  look="large"
                  folder
                  onChoose={(files, directoryName) => chooseFiles(files, { folder: directoryName })}
                >
                  Choose a folder
                </FileButton>
              </div>
              <FileButton look="quiet" onChoose={openProjectFiles}>
                <FolderOpen /> Open a project or model file
              </FileButton>
            </div>
          </section>
          <ProjectList />
          <section className="stack tight">
            <h2>Try a demo</h2>
            <div className="demos">
              {demos.map((demo, index) => (
                <div key={demo.id} className="panel demo stack tight">
                  <div className="previews">
                    {PREVIEWS[index].map(({ slot, lanes }) => (
                      <Thumbnail key={slot} lanes={lanes} height={64} color={getSlotColor(slot)} />
                    ))}
                  </div>
                  <div className="row">
                    <h3 className="grow">{demo.name}</h3>
                    <span className="badge">{formatCount(demo.count)} synthetic series</span>
                  </div>
                  <p className="muted small grow">{demo.about}</p>
                  <div className="row">
                    <Button aria-label={`Label it: ${demo.name}`} onClick={() => startDemo(index)}>
                      Label it
                    </Button>
                    <a
                      className="button quiet"
                      aria-label={`Compare with random: ${demo.name}`}
                      href={formatHref({ page: 'lab', preset: demo.id })}
                    >
                      Compare with random
                    </a>
                  </div>
                </div>
              ))}
            </div>
          </section>
        </div>
      </main>
    </>
  );
}
