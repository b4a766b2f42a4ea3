#include "intercept/failures/transfers.hpp"

#include <algorithm>
#include <bit>

#include "core/support/text.hpp"
#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

void diagnosePitches(Diagnosis& diagnosis, const Box& box, std::string_view whose) {
    const std::size_t rowBytes = saturatingProduct(box.sides[0], box.unit);
    const std::size_t sliceBytes = saturatingProduct(box.sides[1], box.rowStep());
    if (box.rowStep() < rowBytes) {
        diagnosis.add(CL_INVALID_VALUE, "the {} row pitch is {}, and a row of the region has {}", whose,
                      grouped(box.rowPitch), counted(rowBytes, "byte"));
    } else if (box.sliceStep() < sliceBytes) {
        diagnosis.add(CL_INVALID_VALUE, "the {} slice pitch is {}, and {} take {}", whose, grouped(box.slicePitch),
                      counted(box.sides[1], "row"), counted(sliceBytes, "byte"));
    } else if (box.rowStep() != 0 && box.sliceStep() % box.rowStep() != 0) {
        diagnosis.add(CL_INVALID_VALUE, "the {} slice pitch {} is not a multiple of the row pitch {}", whose,
                      grouped(box.slicePitch), grouped(box.rowStep()));
    }
}

void diagnosePixels(Diagnosis& diagnosis, const Part& part, const Memory& image) {
    const Triple& origin = part.box.origin;
    if (!image.image->holds(origin, part.box.sides)) {
        Violation& violation = diagnosis.add(
            CL_INVALID_VALUE, "the region of {} pixels at ({}, {}, {}) does not lie within the {}image of {}",
            sidesInWords(part.box.sides, 3), origin[0], origin[1], origin[2], part.role,
            sidesInWords(image.image->pixels.sides, 3));
        violation.notes = {creationNote("it", image)};
        violation.help = "an image's origin and region count pixels, not bytes";
    }
}

void diagnoseBytes(Diagnosis& diagnosis, const Part& part, const Memory& buffer) {
    const std::size_t size = buffer.span.size();
    if (part.form == Part::Form::Rectangle) {
        diagnosePitches(diagnosis, part.box, fmt::format("{}buffer's", part.role));
    }
    if (part.box.end() <= size) {
        return;
    }
    const std::string what =
        part.form == Part::Form::Range
            ? fmt::format("{} from offset {} do not fit", counted(part.box.sides[0], "byte"), grouped(part.box.begin()))
            : fmt::format("the region of {} ends at byte {}, beyond", sidesInWords(part.box.sides, 3),
                          grouped(part.box.end()));
    Violation& violation =
        diagnosis.add(CL_INVALID_VALUE, "{} the {}{} of {}", what, part.role, nounOf(buffer), counted(size, "byte"));
    violation.notes = {creationNote("it", buffer)};
    const std::size_t times = part.box.end() / std::max<std::size_t>(size, 1);
    if (size == sizeof(void*)) {
        violation.help = "the buffer has the size of a pointer; was it created with `sizeof` of one?";
    } else if (times * size == part.box.end() && (times == 4 || times == 8)) {
        violation.help =
            fmt::format("the buffer is {} times too small; was a count of elements given for bytes?", times);
    }
}

}  // namespace

Part Part::range(std::size_t offset, std::size_t size) {
    return {.box = {.origin = {offset, 0, 0}, .sides = {size, 1, 1}}};
}

Part Part::rectangle(const std::size_t* origin, const std::size_t* sides, std::size_t rowPitch,
                     std::size_t slicePitch) {
    Part part{.form = Form::Rectangle,
              .box = {.rowPitch = rowPitch, .slicePitch = slicePitch},
              .isMissing = origin == nullptr || sides == nullptr};
    if (!part.isMissing) {
        std::copy_n(origin, 3, part.box.origin.begin());
        std::copy_n(sides, 3, part.box.sides.begin());
    }
    return part;
}

Part Part::pixels(const std::size_t* origin, const std::size_t* sides) {
    Part part = rectangle(origin, sides, 0, 0);
    part.form = Form::Pixels;
    return part;
}

bool Part::hasValidPitches() const {
    return !isMissing && !box.isEmpty() && box.rowStep() >= saturatingProduct(box.sides[0], box.unit) &&
           box.sliceStep() >= saturatingProduct(box.sides[1], box.rowStep());
}

Region Part::within(const Memory& memory) const {
    if (!hasValidPitches() || memory.image.has_value() != (form == Form::Pixels)) {
        return {};
    }
    if (memory.image) {
        return memory.image->holds(box.origin, box.sides) ? Region(memory.image->part(box.origin, box.sides))
                                                          : Region();
    }
    return box.end() <= memory.span.size() ? Region(box) : Region();
}

void diagnosePart(Diagnosis& diagnosis, const Part& part, const Memory& memory) {
    if (memory.image.has_value() != (part.form == Part::Form::Pixels)) {
        diagnosis
            .add(CL_INVALID_MEM_OBJECT, "the {}memory object is {}, and the call needs {}", part.role,
                 withArticle(nounOf(memory)), memory.image ? "a buffer" : "an image")
            .notes = {creationNote("it", memory)};
    } else if (part.isMissing) {
        diagnosis.add(CL_INVALID_VALUE, "the pointer to the {}origin or to the region is null", part.role);
    } else if (part.box.isEmpty() && part.form == Part::Form::Range) {
        diagnosis.add(CL_INVALID_VALUE, "the size is 0");
    } else if (part.box.isEmpty()) {
        diagnosis.add(CL_INVALID_VALUE, "the region is {}", sidesInWords(part.box.sides, 3)).help =
            "a side that is not used must be 1";
    } else {
        memory.image ? diagnosePixels(diagnosis, part, memory) : diagnoseBytes(diagnosis, part, memory);
    }
}

void diagnoseHostPart(Diagnosis& diagnosis, const Part& host, const void* pointer) {
    if (pointer == nullptr) {
        diagnosis.add(CL_INVALID_VALUE, "the pointer to the host's memory is null");
    } else if (host.isMissing) {
        diagnosis.add(CL_INVALID_VALUE, "the pointer to the host's origin or to the region is null");
    } else {
        diagnosePitches(diagnosis, host.box, "host's");
    }
}

void diagnoseHostAccess(Diagnosis& diagnosis, const Memory& memory, bool isWrite) {
    const cl_mem_flags forbidding =
        memory.flags & (CL_MEM_HOST_NO_ACCESS | (isWrite ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY));
    if (forbidding != 0) {
        diagnosis
            .add(CL_INVALID_OPERATION, "the host may not {} {} that has {}", isWrite ? "write" : "read",
                 withArticle(nounOf(memory)), flagsInWords(forbidding))
            .notes = {creationNote("it", memory)};
    }
}

void diagnoseCopy(Diagnosis& diagnosis, const Part& from, const Memory& source, const Part& to, const Memory& target) {
    diagnosePart(diagnosis, from, source);
    diagnosePart(diagnosis, to, target);
    if (source.image && target.image) {
        const cl_image_format& one = source.image->format;
        const cl_image_format& other = target.image->format;
        if (one.image_channel_order != other.image_channel_order ||
            one.image_channel_data_type != other.image_channel_data_type) {
            diagnosis.add(CL_IMAGE_FORMAT_MISMATCH, "the source has the format {}, and the target {}",
                          formatInWords(one), formatInWords(other));
        }
    }
    const Region shared =
        from.within(source).shiftedBy(source.span.begin).sharedWith(to.within(target).shiftedBy(target.span.begin));
    if (source.storage == target.storage && !shared.empty()) {
        diagnosis.add(CL_MEM_COPY_OVERLAP, "the source and the target share {}", partInWords(*source.storage, shared))
            .help = "copy through a second memory object";
    }
}

void diagnosePattern(Diagnosis& diagnosis, const void* pattern, std::size_t patternBytes, const Part& part) {
    constexpr std::size_t largestPattern = 128;
    if (pattern == nullptr) {
        diagnosis.add(CL_INVALID_VALUE, "the pointer to the pattern is null");
    } else if (!std::has_single_bit(patternBytes) || patternBytes > largestPattern) {
        diagnosis.add(CL_INVALID_VALUE, "the pattern has {}, which is no power of 2 up to {}",
                      counted(patternBytes, "byte"), largestPattern);
    } else if (part.form == Part::Form::Range && (part.box.begin() | part.box.sides[0]) % patternBytes != 0) {
        diagnosis.add(CL_INVALID_VALUE, "the offset {} and the size {} are not both multiples of the pattern's {}",
                      grouped(part.box.begin()), grouped(part.box.sides[0]), counted(patternBytes, "byte"));
    }
}

void diagnoseMapFlags(Diagnosis& diagnosis, cl_map_flags flags) {
    if ((flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION}) != 0) {
        diagnosis.add(CL_INVALID_VALUE, "{:#x} is no set of CL_MAP flags", flags);
    } else if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0 && flags != CL_MAP_WRITE_INVALIDATE_REGION) {
        diagnosis.add(CL_INVALID_VALUE, "CL_MAP_WRITE_INVALIDATE_REGION excludes CL_MAP_READ and CL_MAP_WRITE");
    }
}

void diagnoseUnmap(Diagnosis& diagnosis, const HostBlocks& blocks, const void* handle, const void* pointer) {
    if (diagnosis.status() != CL_INVALID_VALUE) {
        return;
    }
    const std::size_t address = addressOf(pointer);
    const auto near = std::ranges::find_if(blocks.mappings(), [&](const Mapping& mapping) {
        return mapping.host.contains(address) || mapping.host.end == address;
    });
    if (near == blocks.mappings().end()) {
        diagnosis.add(CL_INVALID_VALUE, "{} is not mapped from this memory object, or is unmapped already", pointer);
    } else if (near->handle != handle) {
        diagnosis.add(CL_INVALID_VALUE, "the pointer is mapped from another memory object").notes = {
            {"it is mapped here", near->command->site.location()}};
    } else {
        diagnosis
            .add(CL_INVALID_VALUE, "the pointer is {} past the one that the map returned",
                 counted(address - near->host.begin, "byte"))
            .notes = {{"it is mapped here", near->command->site.location()}};
    }
}

}  // namespace clcheck::host
