#include "cases/write/infer/stored_shape.hpp"

#include "cases/write/infer/row_strides.hpp"

namespace clcheck {

bool giveStoredShape(Recording& recording, std::size_t buffer) {
    RecordedBuffer& flat = recording.buffers[buffer];
    if (flat.writers.empty() || flat.image || flat.contents.shape.size() != 1) {
        return false;
    }
    const RecordedLaunch& launch = recording.launches[flat.writers.back()];
    const KernelStudy study(recording.programs[launch.program].source, launch);
    std::set<Shape> shapes;
    for (std::size_t argument = 0; argument < launch.bindings.size(); ++argument) {
        const auto* part = std::get_if<BufferBinding>(&launch.bindings[argument]);
        if (part != nullptr && part->buffer == buffer && part->size == flat.byteCount) {
            for (const RowStrides& layout : layoutsOfArgument(study, launch, argument)) {
                shapes.insert(shapeWith(layout, flat.byteCount, flat.element.size));
            }
        }
    }
    const bool isCertain = shapes.size() == 1 && shapes.begin()->size() > 1;
    flat.contents.shape = isCertain ? *shapes.begin() : flat.contents.shape;
    return isCertain;
}

}  // namespace clcheck
