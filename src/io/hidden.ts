/** Whether `path` is a hidden file or operating system metadata, and so not user data. */
export function isHidden(path: string): boolean {
  return /(^|\/)(\.|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i.test(path);
}
