#pragma once

#include <functional>
#include <string>

#include "reports/report_files.hpp"
#include "tools/attach/attached_session.hpp"

// The program's side of this is in tools/client. Each message is a line of JSON on the socket that is standard input.
// The first is the server's, with the `variables` to set, the `loader` to load, and the `finding_folders`, which have
// no files while there is nothing to take. Any answer may be just an `error`.
//
//   take  Has a `telling`, and the `next` test. Answers with the `findings` since the last one, their `text`, and
//         whether any `fails`.
//   end   Has the program's `status`, and says whether it `lists_warnings`, `may_be_idle`, `is_bypassed` by its loader
//         or `is_worker` of another. Answers with the closing `text` and a `status`.

namespace clcheck {

struct ServeOptions {
    AttachOptions session;
    ReportFiles reports;
    std::string newSuppressions;
};

/// Answers the program until it has ended. An Error from `readOptions` goes to the program.
void serveProgram(const std::function<ServeOptions()>& readOptions);

}  // namespace clcheck
