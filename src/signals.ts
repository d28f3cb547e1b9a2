/** Aborts on the first SIGINT or SIGTERM, so that the run can report and clean up. A second one kills at once. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}
