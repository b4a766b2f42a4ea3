#pragma once

#include <map>

#include "core/results/finding.hpp"
#include "diagnose/suppress/statements.hpp"

namespace clcheck {

/// Reads from a run's sources what code its findings are in.
class CodeSites {
public:
    explicit CodeSites(const std::map<std::string, std::string>& sources) : sources_(sources) {}

    /// Only its kernel is known where the finding has no line, or the file no text.
    CodeSite siteOf(const Finding& finding, std::string_view kernel);

private:
    const SourceOutline& outlineOf(const std::string& file);
    void addMacros(std::string_view name, bool needsParameters, std::vector<std::string>& definitions);
    void addOtherSide(const Finding& race, CodeSite& site);

    const std::map<std::string, std::string>& sources_;
    std::map<std::string, SourceOutline> outlines_;
};

}  // namespace clcheck
