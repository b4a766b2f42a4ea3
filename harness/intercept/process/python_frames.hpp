#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "intercept/model/call_site.hpp"

namespace clcheck::layer {

struct PythonFrame {
    const host::Frame* function = nullptr;  ///< It lives as long as the process. Null past the last frame.
    int line = 0;

    auto operator<=>(const PythonFrame&) const = default;
};

using PythonStack = std::array<PythonFrame, 4>;

/// An address within the Python interpreter of this process; 0 when there is none.
std::uintptr_t pythonInterpreter();

/// The innermost frames of this thread that are not pyopencl's. There are none unless the thread has the interpreter's
/// lock or `mayTakeLock` says that it holds no other for which the interpreter could be waiting.
PythonStack pythonStack(bool mayTakeLock);

}  // namespace clcheck::layer
