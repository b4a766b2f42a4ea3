#pragma once

#include "tools/fix_program/baseline.hpp"
#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {

/// Where in the user's own files the program's calls and its kernels' lines are.
class EditPlaces {
public:
    EditPlaces(const std::vector<std::string>& command, const Baseline& baseline,
               const std::vector<Candidate>& candidates);

    [[nodiscard]] const CallLines& callLines() const { return calls_; }
    /// Of a line that a candidate changes.
    [[nodiscard]] Location ofKernelLine(const std::string& file, unsigned line) const;
    /// The lines to change for an edit, each with what to do there.
    [[nodiscard]] std::vector<Note> linesOf(const ProgramEdit& edit) const;
    /// The texts of the files that these places name.
    [[nodiscard]] const std::map<std::string, std::string>& sources() const { return sources_; }

private:
    [[nodiscard]] std::vector<Note> originsOf(const ProgramEdit& edit, const std::string& site) const;

    CallLines calls_;
    std::map<std::string, Location> callers_;
    std::map<std::pair<std::string, unsigned>, Location> kernelLines_;
    std::map<std::string, std::string> sources_;
    mutable std::map<std::pair<std::string, CallPart>, std::vector<Note>> assignments_;
};

/// Puts those first that are at the lines of errors, warnings and suspects.
void orderEdits(std::vector<ProgramEdit>& edits, const EditPlaces& places, const CheckedProgram& checked);

}  // namespace clcheck::fix
