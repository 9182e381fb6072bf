import { Button } from '../../components/controls.tsx';
import { useBusy } from '../../state/job.ts';
import { downloadProject } from '../../state/project-download.ts';
import { useSession } from '../../state/session.ts';

export function SaveSubmissionButton({ look }: { look?: string }) {
  const id = useSession(({ project }) => project.id);
  return (
    <Button look={look} disabled={useBusy()} onClick={() => downloadProject(id)}>
      Save the file to send back
    </Button>
  );
}
