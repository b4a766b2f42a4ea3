#include "tools/test_api/test_case_file.hpp"

#include <fmt/format.h>

#include "cases/read/toml_text.hpp"

namespace clcheck {
namespace {

std::string toleranceTable(const BufferOptions& options) {
    std::vector<std::string> limits;
    if (options.abs) {
        limits.push_back(fmt::format("abs = {:e}", *options.abs));
    }
    if (options.rel) {
        limits.push_back(fmt::format("rel = {:e}", *options.rel));
    }
    if (options.ulp) {
        limits.push_back(fmt::format("ulp = {}", *options.ulp));
    }
    return limits.empty() ? "" : fmt::format("tolerance = {{ {} }}\n", fmt::join(limits, ", "));
}

std::string argumentTable(const std::string& name, const detail::TestData& data, bool hasExpected) {
    std::string text = fmt::format("\n[args.{}]\n", tomlString(name));
    if (data.type.scalar != nullptr) {
        text += fmt::format("type = \"{}\"\n", typeNameOf(data.type));
    }
    if (!data.role.empty()) {
        text += fmt::format("role = \"{}\"\nshape = [{}]\n", data.role, fmt::join(shapeOf(data), ", "));
    }
    if (data.role != "out" && data.role != "scratch") {
        text += fmt::format("file = {}\n", tomlString(inputFileOf(name)));
    }
    if (data.destination != nullptr) {
        text += fmt::format("save = {}\n", tomlString(actualFileOf(name)));
        if (hasExpected) {
            text += fmt::format("expected = {}\n{}", tomlString(expectedFileOf(name)), toleranceTable(data.options));
        }
    }
    return text;
}

}  // namespace

std::vector<std::size_t> shapeOf(const detail::TestData& data) {
    return data.options.shape.empty() ? std::vector{data.bytes.size() / data.type.size} : data.options.shape;
}

std::string typeNameOf(detail::TypeTag type) {
    return type.scalar == nullptr ? "" : type.scalar + (type.lanes == 1 ? "" : std::to_string(type.lanes));
}

std::filesystem::path sourceOf(const detail::TestLaunch& launch) {
    return std::filesystem::absolute(launch.site.file).parent_path() / launch.source;
}

std::string testCaseText(const detail::TestLaunch& launch, bool hasExpected) {
    std::string text = fmt::format("source = {}\n", tomlString(sourceOf(launch).string()));
    for (const auto& [key, value] : {std::pair{"kernel", launch.kernel}, {"options", launch.buildOptions}}) {
        text += value.empty() ? "" : fmt::format("{} = {}\n", key, tomlString(value));
    }
    for (const auto& [key, sizes] :
         {std::pair{"global", launch.global}, {"local", launch.local}, {"offset", launch.offset}}) {
        text += sizes.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(sizes, ", "));
    }
    for (const auto& [name, data] : launch.data) {
        text += argumentTable(name, data, hasExpected);
    }
    for (const auto& [name, bytes] : launch.localBytes) {
        text += fmt::format("\n[args.{}]\nlocal = {}\n", tomlString(name), bytes);
    }
    return text;
}

}  // namespace clcheck
