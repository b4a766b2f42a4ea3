#pragma once

namespace clcheck {

/// From now on a Ctrl-C, SIGQUIT, SIGTERM or SIGHUP is only noted, so that there is time to write reports.
void deferInterruption();

/// The signal that was noted, or 0.
int interruption();

/// Whether one of those signals was noted, or waits since they were blocked for a program's run.
bool isAskedToStop();

}  // namespace clcheck
