#include "engine/recording/recording.hpp"

#include <algorithm>

namespace clcheck {

std::size_t addProgram(Recording& recording, const ProgramSource& source, const std::string& kernel) {
    const auto isSame = [](const SourceUnit& one, const SourceUnit& other) {
        return std::tie(one.text, one.options, one.headers) == std::tie(other.text, other.options, other.headers);
    };
    const auto known = std::ranges::find_if(recording.programs, [&](const RecordedProgram& program) {
        return std::ranges::equal(program.source, source, isSame);
    });
    const auto index = static_cast<std::size_t>(known - recording.programs.begin());
    if (known == recording.programs.end()) {
        recording.programs.push_back({source});
    }
    recording.programs[index].kernels.push_back(kernel);
    return index;
}

}  // namespace clcheck
