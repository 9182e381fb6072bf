/** Caches the result of the latest call, as each render and key press repeats it with identical arguments. */
export function memoizeLast<Arguments extends unknown[], Result>(compute: (...inputs: Arguments) => Result) {
  let last: { inputs: Arguments; result: Result } | undefined;
  return (...inputs: Arguments): Result => {
    if (!last?.inputs.every((input, i) => input === inputs[i])) last = { inputs, result: compute(...inputs) };
    return last.result;
  };
}
