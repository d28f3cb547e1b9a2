/** The cache and artifact clients retry for minutes and cannot be aborted, so we stop waiting instead. */
export function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // Counted in ticks: time in which we were too busy to hear the answer, parsing a dataset, is only one.
    let left = seconds;
    const ticks = setInterval(() => {
      if (--left === 0) reject(new Error(`no answer within ${seconds} s`));
    }, 1000);
    work.then(resolve, reject).finally(() => clearInterval(ticks));
  });
}
