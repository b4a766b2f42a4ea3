#include "tools/run/save_outputs.hpp"

#include <algorithm>

#include "cases/data/data_file.hpp"
#include "cases/data/png.hpp"

namespace clcheck {
namespace {

std::string asFileName(std::string name) {
    std::replace(name.begin(), name.end(), '/', '-');
    return name;
}

}  // namespace

void saveOutputs(const Job& job, const RunSettings& settings, const Recording& recording, const PassOutputs& outputs) {
    const std::string label = job.saveLabel.empty() ? "" : "." + asFileName(job.saveLabel);
    for (const auto& [index, bytes] : outputs.contents) {
        const RecordedBuffer& buffer = recording.buffers[index];
        const bool goesToFolder = !settings.saveDirectory.empty() && buffer.isCompared();
        if (!settings.savesOutputs || (buffer.save.empty() && !goesToFolder)) {
            continue;
        }
        const Array array = buffer.withoutPitch(bytes);
        if (!buffer.save.empty()) {
            auto path = buffer.save;
            writeDataFile(path.replace_extension(label + buffer.save.extension().string()), array);
        }
        if (goesToFolder) {
            const auto stem = settings.saveDirectory / asFileName(job.variant.caseName + label + "." + buffer.name);
            writeDataFile(stem.string() + ".npy", array);
            if (buffer.element.type && fitsPng(array)) {
                writeDataFile(stem.string() + ".png", array);
            }
        }
    }
}

}  // namespace clcheck
