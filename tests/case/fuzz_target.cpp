#include "fuzz_target.hpp"

#include "cases/data/netpbm.hpp"
#include "cases/read/case_file.hpp"
#include "cases/read/expression.hpp"
#include "cases/read/make_recording.hpp"
#include "core/data/npy.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

void loadFuzzedCase(std::string_view text) {
    static const TemporaryDirectory folder;
    if (!std::filesystem::exists(folder.path() / "k.cl")) {
        writeFileAtomically(folder.path() / "k.cl", "0123456789ab");
    }
    const ValueType item{"Item", {}, {{"x", {Scalar::UChar}, 0}, {"y", {Scalar::Float}, 4, 2}}, 12};
    const ValueType vector{"int3", ElementType{Scalar::Int, 3}, {}, 16};
    const KernelSignature kernel{"k",
                                 {{"a", ParameterKind::Buffer, AddressSpace::Global, vector},
                                  {"b", ParameterKind::Buffer, AddressSpace::Global, item},
                                  {"c", ParameterKind::Value, AddressSpace::Private, item}}};
    const CaseFile file(folder.path() / "fuzz.toml", text);
    const VariantId id = file.variants().back();
    const Variant variant = file.instantiate(id);
    makeRecording(variant, std::vector(variant.launches.size(), kernel), 1 << 16);
    static_cast<void>(file.standaloneText(id, {.edges = true}, folder.path() / "other"));
}

}  // namespace

bool parseAnyInput(std::string_view input) {
    try {
        if (input.starts_with("\x93")) {
            encodeNpy(decodeNpy(input));
        } else if (input.starts_with("P")) {
            decodeNetpbm(input);
        } else if (input.starts_with("(")) {
            evaluateExpression(input, [](const std::string& name) { return static_cast<std::int64_t>(name.size()); });
        } else {
            loadFuzzedCase(input);
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace clcheck

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    clcheck::parseAnyInput({data, size});
    return 0;
}
