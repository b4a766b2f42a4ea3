#include "engine/survey/sampled_launch.hpp"

#include <fstream>

#include "core/protocol/encoding.hpp"
#include "engine/recording/parameter_types.hpp"

namespace clcheck {

Recording readSampledLaunch(const std::filesystem::path& file) try {
    std::ifstream stream(file, std::ios::binary);
    Recording recording;
    cereal::BinaryInputArchive{stream}(recording);
    giveParameterTypes(recording);
    return recording;
} catch (const cereal::Exception&) {
    throw Error("its sample is cut short");
}

}  // namespace clcheck
