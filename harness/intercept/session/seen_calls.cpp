#include "intercept/session/seen_calls.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>

#include "core/protocol/encoding.hpp"
#include "core/support/build_options.hpp"
#include "core/support/cache.hpp"
#include "core/support/files.hpp"

namespace clcheck::fix {
namespace {

template <typename Number>
Number fromBytes(const std::string& bytes) {
    Number number{};
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
    return number;
}

template <typename Number>
std::string toBytes(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

struct LoggedCalls {
    std::mutex mutex;
    std::size_t count = 0;
    std::map<std::tuple<std::string, CallKind, std::string>, std::set<std::string>> byPlace;
};

}  // namespace

std::array<std::size_t, 3> CallFields::triple(CallField first) const {
    return {(*this)[first], (*this)[along(first, 1)], (*this)[along(first, 2)]};
}

void CallFields::setAxes(CallField first, const std::size_t* numbers, std::size_t count) {
    for (std::size_t axis = 0; numbers != nullptr && axis < std::min<std::size_t>(count, 3); ++axis) {
        (*this)[along(first, axis)] = numbers[axis];
    }
}

std::string SeenSource::key() const {
    std::string all = text;
    for (const BuildOption& option : splitBuildOptions(options)) {
        all += option.flag == "-I" ? "" : "\n" + option.spelling;
    }
    return contentHash(all);
}

void logCall(const std::filesystem::path& folder, const SeenCall& call) {
    constexpr std::size_t mostCalls = 4000;
    const std::size_t mostOfPlace = call.kind <= CallKind::CreateImage ? 64 : 8;
    // Never destroyed, since programs call OpenCL from the destructors of their static objects.
    static auto* const logged = new LoggedCalls;
    const std::string bytes = encode(call);
    const std::lock_guard lock(logged->mutex);
    auto& earlier = logged->byPlace[{call.site, call.kind, call.kernel}];
    if (logged->count < mostCalls && earlier.size() < mostOfPlace && earlier.insert(contentHash(bytes)).second) {
        writeFileAtomically(folder / fmt::format("{:010}-{:05}.call", getpid(), logged->count++), bytes);
    }
}

std::vector<SeenCall> readCalls(const std::filesystem::path& folder) {
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".call") {
            files.insert(entry.path());
        }
    }
    std::vector<SeenCall> calls;
    std::ranges::transform(files, std::back_inserter(calls),
                           [](const auto& file) { return decode<SeenCall>(readFile(file)); });
    return calls;
}

long double numberIn(const std::string& bytes, Scalar type) {
    if (isFloating(type)) {
        return type == Scalar::Double ? fromBytes<double>(bytes) : fromBytes<float>(bytes);
    }
    const auto bits = fromBytes<std::uint64_t>(bytes);
    const auto width = static_cast<int>(8 * sizeOf(type));
    const bool isNegative = isSignedInteger(type) && (bits >> (width - 1)) != 0;
    return static_cast<long double>(bits) - (isNegative ? std::ldexp(1.0L, width) : 0);
}

std::string bytesOf(long double number, Scalar type) {
    if (isFloating(type)) {
        return type == Scalar::Double ? toBytes(static_cast<double>(number)) : toBytes(static_cast<float>(number));
    }
    const long double magnitude = std::isfinite(number) ? std::fmod(std::abs(number), std::ldexp(1.0L, 64)) : 0;
    const auto bits = static_cast<std::uint64_t>(magnitude);
    return toBytes(number < 0 ? 0 - bits : bits).substr(0, sizeOf(type));
}

}  // namespace clcheck::fix
