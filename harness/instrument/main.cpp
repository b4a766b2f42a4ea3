// clcheck-instrument: reads one request from standard input and writes the response to standard output.
// It is a program of its own because OpenCL drivers load their own LLVM, and two in one process clash.

#include <llvm/Support/thread.h>

#include <cstdio>
#include <iostream>

#include "instrument/describe_kernels.hpp"
#include "instrument/frontend/compiler_options.hpp"
#include "instrument/frontend/link_units.hpp"
#include "instrument/frontend/preprocess.hpp"
#include "instrument/instrument_kernel.hpp"
#include "protocol/encoding.hpp"
#include "support/files.hpp"

namespace clcheck {
namespace {

/// NVIDIA's compiler has generic pointers in every version, and kernels that were written for it rely on them.
std::unique_ptr<SyntaxTree> parse(const FlatSource& source, const CompilerOptions& options,
                                  const DeviceTraits& device) {
    auto standard = std::make_unique<SyntaxTree>(source, options.language);
    if (standard->errors().empty() || !device.macros.contains("__NV_CL_C_VERSION")) {
        return standard;
    }
    auto generic = std::make_unique<SyntaxTree>(source, withGenericPointers(options.language));
    return std::move(generic->errors().empty() ? generic : standard);
}

InstrumentResponse respond(const InstrumentRequest& request) {
    InstrumentResponse response;
    std::vector<Finding>& errors = response.description.buildErrors;
    std::vector<FlatSource> units;
    for (const SourceUnit& unit : request.source) {
        Preprocessed preprocessed = preprocess(unit, request.device);
        errors.insert(errors.end(), preprocessed.errors.begin(), preprocessed.errors.end());
        response.dependencies.merge(preprocessed.dependencies);
        units.push_back(std::move(preprocessed.source));
    }
    const FlatSource source = linkUnits(units);
    const CompilerOptions options = sortOptions(request.source.at(0).options, request.device);
    const auto parsed = parse(source, options, request.device);
    const SyntaxTree& tree = *parsed;
    errors.insert(errors.end(), tree.errors().begin(), tree.errors().end());
    if (request.kernel.empty()) {
        response.description.files = source.files;
        response.description.kernels = describeKernels(tree, request);
    } else if (errors.empty()) {
        response.checked = instrumentKernel(tree, request);
        response.checked.options = options.driver;
    } else {
        response.checked = {.failure = "Clang cannot read the source: " + errors.front().message,
                            .failureLocation = errors.front().location};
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
