#pragma once

#include <string>

#include "core/process/worker.hpp"

namespace clcheck {

/// One line on standard error that is rewritten in place. It shows only on a terminal, and only once a run is slow.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(const std::string& text);
    /// Writes to standard output without running into the line.
    void print(const std::string& text);
    void clear();

private:
    bool isEnabled_;
    bool isShown_ = false;
    Clock::time_point start_ = Clock::now();
};

}  // namespace clcheck
