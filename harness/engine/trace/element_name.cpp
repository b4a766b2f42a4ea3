#include "engine/trace/element_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {
namespace {

bool skipPrefix(std::string_view& text, std::string_view prefix) {
    const bool isThere = text.starts_with(prefix);
    text.remove_prefix(isThere ? prefix.size() : 0);
    return isThere;
}

Error malformedElement() {
    return Error("it is not of the form NAME[INDEX,...], such as 'dst[3,118]'");
}

std::size_t takeIndex(std::string_view& text) {
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc{}) {
        throw malformedElement();
    }
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

std::vector<std::size_t> takeSubscripts(std::string_view& text) {
    std::vector<std::size_t> indices;
    while (skipPrefix(text, "[")) {
        do {
            indices.push_back(takeIndex(text));
        } while (skipPrefix(text, ","));
        if (!skipPrefix(text, "]")) {
            throw malformedElement();
        }
    }
    if (indices.empty()) {
        throw malformedElement();
    }
    return indices;
}

/// One index alone counts through the whole buffer, as the kernel's does.
std::size_t flatIndexOf(const std::vector<std::size_t>& indices, const RecordedBuffer& buffer) {
    const std::vector<std::size_t> shape = valueGridOf(buffer).shape();
    const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
    const std::vector<std::size_t> limits = indices.size() == 1 ? std::vector{count} : shape;
    if (!std::ranges::equal(indices, limits, std::less{})) {
        throw Error(
            fmt::format("`{}` has the shape [{}], and indices count from 0", buffer.name, fmt::join(shape, ", ")));
    }
    std::size_t flat = 0;
    for (std::size_t dimension = 0; dimension < indices.size(); ++dimension) {
        flat = flat * limits[dimension] + indices[dimension];
    }
    return flat;
}

std::vector<std::size_t> slotsNamed(std::string_view part, const RecordedBuffer& buffer) {
    const ValueGrid grid = valueGridOf(buffer);
    std::vector<std::size_t> slots;
    std::vector<std::string> known;
    for (const Slot& slot : grid.slots()) {
        std::string_view rest = slot.suffix;
        if (skipPrefix(rest, part) && (rest.empty() || rest.front() == '.' || rest.front() == '[')) {
            slots.push_back(known.size());
        }
        known.push_back(slot.suffix);
    }
    if (slots.empty()) {
        throw Error(fmt::format("the elements of `{}` have no part '{}'{}", buffer.name, part,
                                known.front().empty() ? "" : "; " + suggestName(part, known)));
    }
    return slots;
}

NamedElement readElement(std::string_view text, std::size_t launch, const Recording& recording) {
    const std::string name(text.substr(0, text.find_first_of("@[")));
    text.remove_prefix(name.size());
    launch = skipPrefix(text, "@") ? takeIndex(text) : launch == 0 ? recording.launches.size() : launch;
    const std::vector<std::size_t> indices = takeSubscripts(text);
    const auto buffer = std::ranges::find(recording.buffers, name, &RecordedBuffer::name);
    if (buffer == recording.buffers.end()) {
        std::vector<std::string> names;
        std::ranges::transform(recording.buffers, std::back_inserter(names), &RecordedBuffer::name);
        throw Error(fmt::format("the case has no buffer '{}'; {}", name, suggestName(name, names)));
    }
    return {launch == recording.launches.size() ? name : fmt::format("{}@{}", name, launch),
            static_cast<std::size_t>(buffer - recording.buffers.begin()), launchIndexOf(launch, recording),
            flatIndexOf(indices, *buffer), slotsNamed(text, *buffer)};
}

}  // namespace

ValueGrid valueGridOf(const RecordedBuffer& buffer) {
    return {buffer.arrayOf({}), layoutOf(buffer)};
}

std::size_t launchIndexOf(std::size_t number, const Recording& recording) {
    if (number == 0 || number > recording.launches.size()) {
        throw Error(fmt::format("there is no launch {}; the case has {}, and they count from 1", number,
                                recording.launches.size()));
    }
    return number - 1;
}

NamedElement parseElement(const std::string& text, std::size_t launch, const Recording& recording) try {
    std::string compact = text;
    std::erase(compact, ' ');
    return readElement(compact, launch, recording);
} catch (const Error& error) {
    throw Error(fmt::format("--element '{}': {}", text, error.what()));
}

}  // namespace clcheck
