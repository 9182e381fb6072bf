export type Release = () => void;

function requestLock(projectId: string, options: LockOptions): Promise<Release | undefined> {
  // Browsers offer no locks on plain HTTP from another machine. There, the log's keys still refuse a second writer.
  if (!navigator.locks) return Promise.resolve(() => {});
  return new Promise((resolve) => {
    const holdLock = (lock: Lock | null) =>
      lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
    // Where storage is refused, so are locks, and no tab has anything to overwrite.
    const handleFailure = () => resolve(options.signal?.aborted ? undefined : () => {});
    navigator.locks.request(`exemplar project ${projectId}`, options, holdLock).catch(handleFailure);
  });
}

/** Makes this tab the project's only writer, unless another tab is. */
export function tryLock(projectId: string): Promise<Release | undefined> {
  return requestLock(projectId, { ifAvailable: true });
}

/** Waits until no other tab has the project, or the signal ends the wait. */
export function waitForLock(projectId: string, signal: AbortSignal): Promise<Release | undefined> {
  return requestLock(projectId, { signal });
}
