#include "cases/write/write_sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/write/toml_values.hpp"
#include "core/support/build_options.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

/// Returns the options that the copy needs.
std::string writeUnit(const fs::path& folder, const std::string& file, const SourceUnit& unit,
                      const std::string& headerFolder) {
    // Headers are saved under their full paths, so that every relative #include and -I still finds its file.
    const auto mirrored = [&](const fs::path& path) {
        return headerFolder / ("/" / path).lexically_normal().relative_path();
    };
    writeFileAtomically(folder / file, unit.text);
    bool hasEmbeddedHeaders = false;
    for (const auto& [name, text] : unit.headers) {
        writeFileAtomically(folder / mirrored(name), text);
        hasEmbeddedHeaders = hasEmbeddedHeaders || !name.starts_with('/');
    }
    const std::string options = replaceIncludeFolders(unit.options, [&](const fs::path& searched) {
        fs::create_directories(folder / mirrored(searched));
        return mirrored(searched);
    });
    return hasEmbeddedHeaders ? includeOption(mirrored("")) + " " + options : options;
}

}  // namespace

std::string writeSources(const fs::path& folder, const ProgramSource& source, const std::string& kernel,
                         const std::string& suffix) {
    std::vector<std::string> files;
    std::vector<std::string> options;
    for (const SourceUnit& unit : source) {
        const std::string file =
            kernel + suffix + (source.size() == 1 ? "" : fmt::format("-{}", files.size() + 1)) + ".cl";
        files.push_back(tomlString(file));
        const std::string unitOptions = writeUnit(folder, file, unit, "include" + suffix);
        if (!unitOptions.empty() && std::ranges::count(options, unitOptions) == 0) {
            options.push_back(unitOptions);
        }
    }
    std::string lines = files.size() == 1 ? fmt::format("source = {}\n", files.front())
                                          : fmt::format("source = [{}]\n", fmt::join(files, ", "));
    if (!options.empty()) {
        lines += fmt::format("options = {}\n", tomlString(fmt::to_string(fmt::join(options, " "))));
    }
    return lines;
}

}  // namespace clcheck
