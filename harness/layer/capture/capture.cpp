#include "layer/capture/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "layer/capture/capture_arguments.hpp"
#include "layer/capture/capture_values.hpp"
#include "layer/settings.hpp"
#include "support/build_options.hpp"
#include "support/files.hpp"

namespace clcheck::layer {
namespace {

namespace fs = std::filesystem;

/// Never one that exists: other processes capture too, and an earlier capture may have been edited.
fs::path createCaptureFolder(const std::string& name) {
    fs::path folder = settings().session.captureFolder / name;
    for (int number = 2; fs::exists(folder) || !fs::create_directory(folder); ++number) {
        folder.replace_filename(fmt::format("{}-{}", name, number));
    }
    return folder;
}

/// Headers are saved under their full paths, so that every relative #include and -I still finds its file.
fs::path mirrored(const fs::path& path) {
    return "include" / ("/" / path).lexically_normal().relative_path();
}

/// Returns the options that the copy needs.
std::string writeUnit(const fs::path& folder, const std::string& file, const SourceUnit& unit) {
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

/// Returns the `source` and `options` lines. A case has one set of options, so those of linked units are joined.
std::string writeSources(const fs::path& folder, const KernelTwin& twin) {
    std::vector<std::string> files;
    std::vector<std::string> options;
    for (const SourceUnit& unit : twin.source()) {
        const std::string file =
            twin.name() + (twin.source().size() == 1 ? "" : fmt::format("-{}", files.size() + 1)) + ".cl";
        files.push_back(tomlString(file));
        const std::string unitOptions = writeUnit(folder, file, unit);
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

std::string rangeLines(const Range& range) {
    const auto line = [&](std::string_view key, const std::array<std::size_t, 3>& sizes) {
        return fmt::format("{} = [{}]\n", key, fmt::join(sizes.begin(), sizes.begin() + range.dimensions, ", "));
    };
    return line("global", range.global) + (range.local ? line("local", *range.local) : "") +
           (range.offset == Range{}.offset ? "" : line("offset", range.offset));
}

void writeCapture(const fs::path& folder, const KernelTwin& twin, std::uint64_t number, const Snapshot& snapshot) {
    const std::string title =
        fmt::format("Launch {} of {}, captured on {}", number, twin.name(), snapshot.device.getInfo<CL_DEVICE_NAME>());
    writeFileAtomically(folder / "case.toml",
                        fmt::format("title = {}\n{}kernel = {}\n{}\n[args]\n{}", tomlString(title),
                                    writeSources(folder, twin), tomlString(twin.name()), rangeLines(snapshot.range),
                                    writeCapturedArguments(folder, twin.signature(), snapshot)));
    std::ofstream(settings().session.captureList(), std::ios::app) << (folder.filename().string() + "\n");
}

}  // namespace

bool mayBeCaptured(const KernelTwin& twin, std::uint64_t number) {
    const LaunchNumbers& named = settings().captureLaunches;
    return !settings().session.captureFolder.empty() &&
           (named.empty() ? !twin.results().isCaptured : named.contains(number));
}

void captureIfWanted(const KernelTwin& twin, std::uint64_t number, const std::vector<Finding>& findings,
                     const Snapshot& snapshot) {
    const bool isNamed = !settings().captureLaunches.empty();
    if (!isNamed && (twin.faultsAmong(findings).empty() || twin.results().isCaptured.exchange(true))) {
        return;
    }
    fs::path folder;
    try {
        folder = createCaptureFolder(isNamed ? fmt::format("{}-launch{}", twin.name(), number) : twin.name());
        writeCapture(folder, twin, number, snapshot);
    } catch (const std::exception& failure) {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
        settings().health->report(Trouble::Harmless, fmt::format("cannot capture launch {} of {}: {}", number,
                                                                 twin.name(), inWords(failure)));
    }
}

}  // namespace clcheck::layer
