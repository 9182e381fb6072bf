import './charts.css';

/** Replaces a plot whose samples cannot be read. With a `height`, it is as small as a thumbnail. */
export function ReadFailure({ message, height }: { message: string; height?: number }) {
  return height ? (
    <p className="read-failure" style={{ height }} title={message}>
      Cannot be read
    </p>
  ) : (
    <p className="read-failure large" role="alert">
      {message}
    </p>
  );
}
