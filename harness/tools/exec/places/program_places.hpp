#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/results/result.hpp"
#include "tools/exec/places/embedded_source.hpp"
#include "tools/exec/places/own_code.hpp"
#include "tools/exec/places/source_names.hpp"

namespace clcheck {

/// Gives findings their places in the program's own files.
class ProgramPlaces {
public:
    explicit ProgramPlaces(const SourceNamer& namer) : namer_(namer) {}

    /// Turns stacks into lines, and places in source that the program put together into places in the files that it
    /// came from. Those files join the run's sources. `call` leads to those files where the run names no call.
    void locate(RunResult& run, Location call = {});

private:
    /// Adds the note, or for a finding's own stack nothing, and then the callers.
    void placeCall(Location& location, const Note* note, std::vector<Note>& notes, RunResult& run);
    Location lineOf(const Caller& caller, RunResult& run);
    void placeCalls(Finding& finding, RunResult& run);
    void placeInOrigin(Location& place, const BareText& kernel, const std::vector<std::filesystem::path>& candidates,
                       RunResult& run);
    std::vector<std::filesystem::path> candidateFiles();
    /// The name by which the run knows the file.
    std::string addSource(const std::filesystem::path& file, RunResult& run);
    const std::optional<std::string>& textOf(const std::filesystem::path& file);

    const SourceNamer& namer_;
    Symbolizer symbolizer_;
    std::vector<Caller> seenCallers_;
    std::map<std::filesystem::path, std::optional<std::string>> texts_;
    std::map<std::filesystem::path, BareText> bareTexts_;
};

}  // namespace clcheck
