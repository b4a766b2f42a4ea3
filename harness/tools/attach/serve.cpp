#include "tools/attach/serve.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "diagnose/causes/causes.hpp"
#include "intercept/session/layer_health.hpp"
#include "reports/accept_findings.hpp"
#include "reports/terminal_causes.hpp"
#include "reports/terminal_trace.hpp"
#include "tools/attach/closing_text.hpp"
#include "tools/client/json_lines.hpp"
#include "tools/exec/program_verdict.hpp"

namespace clcheck {
namespace {

using Json = nlohmann::json;

/// Each with the text that it would have if it were the run's only one.
void describeFindings(RunResult run, bool strict, Json& findings) {
    for (const Finding& finding : std::exchange(run.findings, {})) {
        run.findings = {finding};
        findCauses(run);
        const Location& place = finding.location;
        const bool isError = finding.severity == Severity::Error;
        findings.push_back({{"kind", nameOf(finding.kind)},
                            {"rule", nameOf(Selector::of(finding))},
                            {"severity", isError ? "error" : "warning"},
                            {"fails", isError || strict},
                            {"message", finding.message},
                            {"file", place.line == 0 ? "" : std::filesystem::absolute(place.file).lexically_normal()},
                            {"line", place.line},
                            {"column", place.column},
                            {"count", finding.count},
                            {"kernel", run.caseName == hostRunName ? "" : run.caseName},
                            {"test", run.test},
                            {"site", siteIn(run, finding)},
                            {"text", renderCauses(run, {}, {.offersAllSites = false})}});
    }
}

class Server {
public:
    explicit Server(ServeOptions options)
        : options_(std::move(options)),
          session_(options_.session),
          style_{.showsAllSites = options_.reports.allSites, .offersAllSites = false} {}

    [[nodiscard]] Json greeting() const {
        const Session& session = session_.session();
        return {{"variables", session_.variables()},
                {"loader", session_.loader()},
                {"finding_folders", std::vector<std::string>{session.findingFolder(), session.expectationFolder()}}};
    }

    Json answer(const Json& request) { return request.at("request") == "take" ? take(request) : end(request); }

    /// The program is gone, so this goes to standard error, unless the owner of the session will tell it.
    void close() {
        std::string text;
        if (hasEnded_) {
            text = renderRuns(session_.takeUnseen(), style_);
        } else {
            session_.noteSuddenEnd();
            text = session_.isOutermost() ? closeSuddenly() : "";
        }
        printText(stderr, session_.isOutermost() ? text : "");
    }

private:
    Json take(const Json& request) {
        const std::map<std::string, Telling> tellings{
            {"told", Telling::Told}, {"untold", Telling::Untold}, {"expected", Telling::Expected}};
        const std::vector<RunResult> runs = session_.take(tellings.at(request.at("telling")));
        if (const auto next = request.find("next"); next != request.end()) {
            session_.test = {next->value("id", ""), next->value("file", ""), next->value("reproduce", "")};
        }
        Json findings = Json::array();
        for (const RunResult& run : runs) {
            describeFindings(run, session_.session().strict, findings);
        }
        return {{"findings", findings},
                {"text", renderRuns(runs, style_) + renderFirstTrace(runs, style_)},
                {"fails", std::ranges::count(runs, Verdict::Fail, &RunResult::verdict) != 0}};
    }

    Json end(const Json& request) {
        hasEnded_ = true;
        session_.take(Telling::Untold);
        if (request.at("is_bypassed")) {
            LayerHealth(session_.session())
                .report(Trouble::LostResults,
                        "OpenCL was used through a loader that ignores layers, and so was not checked; "
                        "run the program under 'clcheck exec', which brings another loader");
        }
        if (request.value("is_worker", false) && !session_.isOutermost()) {
            session_.leave();
            return {{"text", ""}, {"status", 0}};
        }
        const SessionResults results = session_.finish(request.at("status"));
        std::string text = renderUntoldRuns(results, request.at("lists_warnings"), style_);
        for (const std::string& line : session_.unmatchedSuppressions(results)) {
            text += fmt::format("clcheck: {}\n", line);
        }
        bool isDone = writeFiles(results, text);
        if (request.at("may_be_idle") && results.kernels.empty() &&
            LayerHealth(results.session).messages(Trouble::LostResults).empty()) {
            text += results.coverage + "\n";
        } else {
            text += results.remarks() + renderExtent(results);
            isDone = isDone && results.isTelling;
        }
        return {{"text", text}, {"status", isDone ? static_cast<int>(hasUntoldFailure(results)) : 2}};
    }

    std::string closeSuddenly() {
        SessionResults results = session_.finish(0);
        if (results.runs.empty()) {
            return {};
        }
        withholdPasses(results.runs, "the process ended suddenly");
        style_.color = terminalStyleFor(STDERR_FILENO).color;
        std::string text = renderUntoldRuns(results, false, style_);
        writeFiles(results, text);
        return "\nclcheck: the process ended suddenly\n" + text + renderExtent(results);
    }

    /// Adds to `text` what there is to say of it.
    bool writeFiles(const SessionResults& results, std::string& text) const try {
        if (const std::string& file = options_.newSuppressions; !file.empty()) {
            text += fmt::format("clcheck: added {} to {}\n", counted(acceptFindings(results.runs, file), "suppression"),
                                file);
        }
        writeReports(results.runs, options_.reports);
        return true;
    } catch (const Error& error) {
        text += fmt::format("clcheck: error: {}\n", error.what());
        return false;
    }

    ServeOptions options_;
    AttachedSession session_;
    TerminalStyle style_;
    bool hasEnded_ = false;
};

void sendAnswer(JsonLines& program, const std::function<Json()>& answer) {
    try {
        program.send(answer());
    } catch (const std::exception& failure) {
        program.send({{"error", failure.what()}});
    }
}

}  // namespace

void serveProgram(const std::function<ServeOptions()>& readOptions) {
    JsonLines program(STDIN_FILENO);
    std::optional<Server> server;
    sendAnswer(program, [&] { return server.emplace(readOptions()).greeting(); });
    if (server) {
        while (const auto request = program.receive()) {
            sendAnswer(program, [&] { return server->answer(*request); });
        }
        server->close();
    }
}

}  // namespace clcheck
