// clcheck-instrument: reads one request from standard input and writes the response to standard output.
// It is a program of its own because OpenCL drivers load their own LLVM, and two in one process clash.

#include <llvm/Support/thread.h>

#include <cstdio>
#include <iostream>

#include "instrument/describe_kernels.hpp"
#include "instrument/instrument_kernel.hpp"
#include "protocol/encoding.hpp"
#include "support/files.hpp"

namespace clcheck {
namespace {

InstrumentResponse respond(const InstrumentRequest& request) {
    const ParsedProgram program(request);
    InstrumentResponse response{.dependencies = program.dependencies, .macroQuestions = program.macroQuestions};
    if (!program.macroQuestions.empty()) {
        response.checked.failure =
            fmt::format("the driver's value of `{}` is not known", *program.macroQuestions.begin()->second.begin());
        return response;
    }
    response.description.buildErrors = program.errors;
    if (request.kernel.empty()) {
        response.description.files = program.tree().source().files;
        response.description.kernels = describeKernels(program.tree(), request);
    } else if (program.errors.empty()) {
        response.checked = instrumentKernel(program, request);
    } else {
        response.checked = {.failure = "Clang cannot read the source: " + program.errors.front().message,
                            .failureLocation = program.errors.front().location};
    }
    return response;
}

int serve() {
    try {
        std::cout << encode(respond(decodeRequest(readFile("/dev/stdin")))) << std::flush;
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}

}  // namespace
}  // namespace clcheck

int main() {
    // Generated kernels have expressions thousands of operators deep.
    constexpr unsigned stackSize = 512U << 20U;
    int status = 0;
    llvm::thread worker({stackSize}, [&] { status = clcheck::serve(); });
    worker.join();
    return status;
}
