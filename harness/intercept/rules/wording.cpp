#include "intercept/rules/wording.hpp"

#include <fmt/core.h>

#include <array>

#include "core/support/text.hpp"

namespace clcheck::host {
namespace {

std::string pixelAt(const Box& pixels, std::size_t byte) {
    const std::size_t inSlice = byte % pixels.sliceStep();
    return fmt::format("({}, {}{})", inSlice % pixels.rowStep() / pixels.unit, inSlice / pixels.rowStep(),
                       pixels.sides[2] == 1 ? "" : fmt::format(", {}", byte / pixels.sliceStep()));
}

}  // namespace

std::string nounOf(ObjectType type) {
    constexpr std::array nouns{"device",        "context", "command queue",
                               "memory object", "sampler", "program",
                               "kernel",        "event",   "block of shared virtual memory"};
    return nouns[static_cast<std::size_t>(type)];
}

std::string nounOf(const Storage& storage) {
    return storage.isShared ? nounOf(ObjectType::SharedVirtual) : (storage.image ? "image" : "buffer");
}

std::string nounOf(const Memory& memory) {
    if (memory.storage->isShared) {
        return nounOf(*memory.storage);
    }
    return memory.image ? "image" : (memory.isSubBuffer ? "sub-buffer" : "buffer");
}

std::string withArticle(const std::string& noun) {
    return (noun.find_first_of("aeiou") == 0 ? "an " : "a ") + noun;
}

std::string flagsInWords(cl_mem_flags flags) {
#define CLCHECK_NAMED(flag) std::pair<cl_mem_flags, const char*>(flag, #flag)
    constexpr std::array names{CLCHECK_NAMED(CL_MEM_READ_WRITE),      CLCHECK_NAMED(CL_MEM_WRITE_ONLY),
                               CLCHECK_NAMED(CL_MEM_READ_ONLY),       CLCHECK_NAMED(CL_MEM_USE_HOST_PTR),
                               CLCHECK_NAMED(CL_MEM_ALLOC_HOST_PTR),  CLCHECK_NAMED(CL_MEM_COPY_HOST_PTR),
                               CLCHECK_NAMED(CL_MEM_HOST_WRITE_ONLY), CLCHECK_NAMED(CL_MEM_HOST_READ_ONLY),
                               CLCHECK_NAMED(CL_MEM_HOST_NO_ACCESS)};
#undef CLCHECK_NAMED
    std::string text;
    for (const auto& [flag, name] : names) {
        text += (flags & flag) != 0 ? fmt::format(" | {}", name) : "";
        flags &= ~flag;
    }
    text += flags != 0 ? fmt::format(" | {:#x}", flags) : "";
    return text.empty() ? "no flags" : text.substr(3);
}

std::string formatInWords(const cl_image_format& format) {
    // In the order of their values.
    constexpr std::array orders{"R",         "A",         "RG",    "RA",  "RGB",  "RGBA",  "BGRA",          "ARGB",
                                "INTENSITY", "LUMINANCE", "Rx",    "RGx", "RGBx", "DEPTH", "DEPTH_STENCIL", "sRGB",
                                "sRGBx",     "sRGBA",     "sBGRA", "ABGR"};
    constexpr std::array types{
        "SNORM_INT8",       "SNORM_INT16", "UNORM_INT8",   "UNORM_INT16",  "UNORM_SHORT_565",   "UNORM_SHORT_555",
        "UNORM_INT_101010", "SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32", "UNSIGNED_INT8",     "UNSIGNED_INT16",
        "UNSIGNED_INT32",   "HALF_FLOAT",  "FLOAT",        "UNORM_INT24",  "UNORM_INT_101010_2"};
    const auto nameOf = [](cl_uint value, cl_uint first, const auto& names) {
        return value - first < names.size() ? fmt::format("CL_{}", names[value - first]) : fmt::format("{:#x}", value);
    };
    return fmt::format("{{{}, {}}}", nameOf(format.image_channel_order, CL_R, orders),
                       nameOf(format.image_channel_data_type, CL_SNORM_INT8, types));
}

std::string bytesInWords(Span hull, std::size_t byteCount) {
    if (byteCount < hull.size()) {
        return fmt::format("{} between {} and {}", counted(byteCount, "byte"), grouped(hull.begin),
                           grouped(hull.end - 1));
    }
    return hull.size() == 1 ? "byte " + grouped(hull.begin)
                            : fmt::format("bytes {} to {}", grouped(hull.begin), grouped(hull.end - 1));
}

std::string partInWords(const Storage& storage, const Region& region) {
    if (!storage.image) {
        return bytesInWords(region.hull(), region.byteCount());
    }
    const Box& pixels = storage.image->pixels;
    return fmt::format("pixels {} to {}", pixelAt(pixels, region.hull().begin), pixelAt(pixels, region.hull().end - 1));
}

std::string blockInWords(const HostBlock& block) {
    const std::string size = counted(block.span.size(), "byte");
    switch (block.origin) {
        case HostBlock::Origin::Heap:
            return "a heap block of " + size;
        case HostBlock::Origin::Static:
            return fmt::format("the static `{}` of {}", block.symbol, size);
        case HostBlock::Origin::Mapping:
            return "a mapped region of " + size;
        case HostBlock::Origin::StackFrame:
            return "a variable on the stack of at most " + size;
        default:
            return "shared virtual memory of " + size;
    }
}

Note creationNote(const std::string& subject, const Memory& memory) {
    const std::string size =
        memory.image ? sidesInWords(memory.image->pixels.sides) + " pixels" : counted(memory.span.size(), "byte");
    const std::string start =
        memory.isSubBuffer ? fmt::format(" from byte {} of its parent,", grouped(memory.span.begin)) : "";
    return {fmt::format("{} is created here, with {}{} and {}", subject, size, start, flagsInWords(memory.flags)),
            memory.created.location()};
}

}  // namespace clcheck::host
