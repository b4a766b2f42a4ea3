// clcheck-instrument: reads one request from standard input and writes the response to standard output.
// It is a program of its own because OpenCL drivers load their own LLVM, and two in one process clash.

#include <utility>
// Version 19 of this header needs the one above.
#include <llvm/Support/thread.h>

#include <cstdio>
#include <iostream>

#include "compiler/edits/answer.hpp"
#include "compiler/respond.hpp"
#include "core/protocol/encoding.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

int serve(bool isAboutEdits) {
    try {
        const std::string request = readFile("/dev/stdin");
        std::cout << (isAboutEdits ? encode(edits::answer(decode<fix::EditRequest>(request)))
                                   : encode(respond(decode<InstrumentRequest>(request))))
                  << std::flush;
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}

}  // namespace
}  // namespace clcheck

int main(int argc, char** argv) {
    // Generated kernels have expressions thousands of operators deep.
    constexpr unsigned stackSize = 512U << 20U;
    int status = 0;
    llvm::thread worker({stackSize},
                        [&] { status = clcheck::serve(argc > 1 && argv[1] == clcheck::fix::editsOption); });
    worker.join();
    return status;
}
