#pragma once

#include <csignal>

namespace clcheck {

/// While one lives, a write of this thread to a closed pipe or past the limit on file sizes fails, and raises no
/// signal. The layer may not change how its host program handles them.
class NoWriteSignals {
public:
    NoWriteSignals();
    ~NoWriteSignals();
    NoWriteSignals(const NoWriteSignals&) = delete;
    NoWriteSignals& operator=(const NoWriteSignals&) = delete;

private:
    sigset_t before_{};
};

}  // namespace clcheck
