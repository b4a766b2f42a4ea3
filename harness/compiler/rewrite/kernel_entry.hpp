#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// What the checked kernel has beyond the user's: parameters for the log and the shadows, and code that sets up
/// the work-item's state. Observers add their parts.
class KernelEntry {
public:
    using Role = HiddenParameter::Role;

    explicit KernelEntry(Rewriter& rewriter);

    [[nodiscard]] std::string attributes() const;
    [[nodiscard]] const std::string& parameters() const { return parameters_; }
    [[nodiscard]] const std::string& prologue() const { return prologue_; }

    /// Adds a member to clc_state.
    void field(const std::string& type, const std::string& name);
    /// Adds a member to clc_state, and sets it.
    void field(const std::string& type, const std::string& name, const std::string& value);
    void line(const std::string& statement) { prologue_ += statement + ";\n"; }
    /// Adds a parameter, and gives its name.
    std::string parameter(Role role, const std::string& type, unsigned object = 0);
    /// A pointer into a buffer, from a parameter for each.
    std::string pointerParameter(Role buffer, Role offset, const std::string& type, unsigned object);
    /// Adds a member that points to so many zeroed 64-bit words of local memory. CheckedProgram counts the same.
    void localField(const std::string& type, const std::string& name, const std::string& words);
    /// How many granules of this size the object has.
    [[nodiscard]] std::string granulesOf(unsigned object, unsigned granule) const;

private:
    [[nodiscard]] std::string groupSizeAttribute() const;
    [[nodiscard]] bool mayStopAtFirstFault() const;
    void takeAddressedArguments();
    void setUpAddressedObjects();
    void setUpObject(unsigned id);
    void setUpLocalShadow();
    void setUpPointerParameters();
    void noteSharedVariables();

    Rewriter& rewriter_;
    std::string parameters_;
    std::string prologue_;
    std::string localLayout_;
};

}  // namespace clcheck
