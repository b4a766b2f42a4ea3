#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace clcheck {

/// A variable in global memory at program scope, or a `static` one.
struct ProgramVariable {
    std::string name;
    std::uint64_t size = 0;
};

/// A kernel that can reach such variables.
struct VariableUser {
    std::string kernel;
    std::vector<unsigned> variables;  ///< In the order in which its checked form takes their addresses.
    bool mayChange = false;           ///< It does more than read them.
    bool holdsPointers = false;       ///< One of them does.
};

/// The variables that outlast a program's launches, and the program in which they are to live.
struct VariableHome {
    std::vector<ProgramVariable> variables;
    std::vector<VariableUser> users;
    /// The program as it is, with one more kernel that lists the variables' addresses. Empty when no kernel can
    /// change them, or one build cannot stand for the program.
    std::string text;
    std::string options;

    [[nodiscard]] bool mayChange() const { return std::ranges::any_of(users, &VariableUser::mayChange); }
    /// Null for a kernel that reaches no variable.
    [[nodiscard]] const VariableUser* userNamed(const std::string& kernel) const {
        const auto user = std::ranges::find(users, kernel, &VariableUser::kernel);
        return user == users.end() ? nullptr : &*user;
    }
};

inline constexpr const char* addressKernel = "clc_list_addresses";

}  // namespace clcheck
