import { Component, type ReactNode } from 'react';
import { getErrorMessage } from '../../common/errors.ts';
import { Button } from '../components/controls.tsx';
import { EmptyState } from '../components/display.tsx';
import { downloadProject } from '../state/project-download.ts';
import { useRoute } from '../state/route.ts';

/** Catches a screen's rendering error, so that the rest of the page stays mounted. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: getErrorMessage(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    const route = useRoute.getState();
    const actions = (
      <div className="row wrap">
        {route.page === 'project' && (
          <Button look="primary" onClick={() => downloadProject(route.projectId)}>
            Save the project file
          </Button>
        )}
        <Button onClick={() => location.reload()}>Reload</Button>
      </div>
    );
    return (
      <EmptyState title="This screen could not be drawn" action={actions}>
        No label is lost. The cause: {this.state.failure}
      </EmptyState>
    );
  }
}
