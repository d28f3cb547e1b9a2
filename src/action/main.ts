// Until the Action is wired up, it must not look like a passing evaluation.
process.exitCode = 2;
