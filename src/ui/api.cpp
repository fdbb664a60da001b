#include "ui/api.h"

#include "base/parallel.h"
#include "base/words.h"
#include "db/odbc/drivers.h"
#include "job/run_check.h"
#include "ui/browse.h"
#include "ui/difference_pages.h"
#include "ui/equivalent.h"
#include "ui/json.h"
#include "ui/preview.h"
#include "ui/request.h"
#include "ui/results.h"
#include "ui/web_files.h"

namespace rowdiff::ui {
namespace {

using namespace std::chrono_literals;

class Answerer {
 public:
  Answerer(const Call& call, Runs& runs, std::stop_token stop)
      : call_(call), runs_(runs), stop_(std::move(stop)) {}

  Reply answer() const {
    if (call_.method == "GET" && call_.path == "download") {
      return download();
    }
    if (call_.method == "GET") {
      return web_file(call_.path);
    }
    using Handler = std::string (Answerer::*)() const;
    static const std::map<std::string_view, Handler> handlers{
        {"api/setup", &Answerer::setup},       {"api/folder", &Answerer::folder},
        {"api/source", &Answerer::source},     {"api/test", &Answerer::test},
        {"api/tables", &Answerer::tables},     {"api/columns", &Answerer::columns},
        {"api/samples", &Answerer::samples},   {"api/run", &Answerer::run},
        {"api/again", &Answerer::again},       {"api/repair", &Answerer::repair},
        {"api/cancel", &Answerer::cancel},     {"api/status", &Answerer::status},
        {"api/overview", &Answerer::overview}, {"api/result", &Answerer::result},
        {"api/rows", &Answerer::rows},         {"api/equivalent", &Answerer::equivalent},
    };
    const auto handler = handlers.find(call_.path);
    if (handler == handlers.end()) {
      throw Error("there is no such request");
    }
    return {.body = (this->*handler->second)()};
  }

 private:
  std::string text(const std::string& name) const {
    const auto found = call_.parameters.find(name);
    return found == call_.parameters.end() ? "" : found->second;
  }

  std::uint64_t number(const std::string& name) const {
    std::uint64_t value = 0;
    if (!parse_whole(text(name), value)) {
      throw Error(fmt::format("the request's \"{}\" is not a number", name));
    }
    return value;
  }

  NamedOptions only_check() const { return std::move(parse_checks(call_.body).front()); }
  Side side() const { return number("side") == 0 ? Side::a : Side::b; }
  CheckResult check_result() const { return runs_.result(number("run"), number("check")); }

  // Nobody can cancel a look at a source, so it must not keep a server busy for long.
  template <class Look>
  std::string within(std::chrono::seconds time, Look look) const {
    const Deadline deadline(time, stop_);
    try {
      std::string json = look(only_check().options, deadline.token());
      throw_if_cancelled(deadline.token());
      return json;
    } catch (const std::exception&) {
      if (deadline.expired()) {
        throw Error(fmt::format("no answer came within {}", counted(time.count(), "second")));
      }
      throw;
    }
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it stands in the table of handlers
  std::string setup() const {
    return JsonObject().raw("groups", options_as_json()).list("dsns", db::installed_data_sources()).json();
  }

  std::string folder() const { return list_folder(text("path"), text("search")); }

  // The page may store a source only in this form.
  std::string source() const {
    const std::string given = only_check().options.a.source;
    const std::string safe = without_secrets(given);
    return JsonObject().text("safe", safe).flag("changed", safe != given).json();
  }

  std::string test() const {
    return within(
        60s, [&](const Options& options, const auto& stop) { return test_source(options, side(), stop); });
  }

  std::string tables() const { return within(60s, list_tables); }
  std::string columns() const { return within(60s, preview_columns); }
  std::string samples() const { return within(5s, preview_rows); }

  std::string run() const { return JsonObject().count("run", runs_.start(parse_checks(call_.body))).json(); }

  std::string again() const {
    runs_.compare_again(number("run"), number("check"), only_check());
    return "{}";
  }

  std::string repair() const {
    runs_.write_repair(number("run"), number("check"), only_check());
    return "{}";
  }

  std::string cancel() const {
    runs_.cancel();
    return "{}";
  }

  std::string status() const { return runs_.status(); }
  std::string overview() const { return overview_json(runs_.results(number("run"))); }
  std::string result() const { return result_json(check_result(), runs_.file(number("check"), "html")); }

  std::string rows() const {
    constexpr std::uint64_t kMostRows = 200;
    const PageRequest request{
        .filter = {.kind = text("kind"),
                   .column = text("column").empty() ? std::nullopt : std::optional(number("column")),
                   .search = text("search")},
        .first = number("first"),
        .size = std::min(number("size"), kMostRows),
        .count = text("count") == "true"};
    const DifferencePage page = runs_.pages(number("run"), number("check"))->read(request, stop_);
    return JsonObject().text("markup", page.rows.markup).count("matches", page.matches).json();
  }

  std::string equivalent() const {
    const std::vector<NamedOptions> checks = parse_checks(call_.body);
    return JsonObject().text("commands", equivalent_commands(checks)).text("job", job_text(checks)).json();
  }

  Reply download() const {
    const std::string format = text("format");
    if (!check_result().summary || (format != "html" && format != "csv" && format != "sql")) {
      throw Error("there is no such file");
    }
    return {.type = "application/octet-stream",
            .download = std::make_shared<File>(File::open(runs_.file(number("check"), format)))};
  }

  const Call& call_;
  Runs& runs_;
  std::stop_token stop_;
};

}  // namespace

Reply answer(const Call& call, Runs& runs, const std::stop_token& stop) {
  try {
    return Answerer(call, runs, stop).answer();
  } catch (const Cancelled&) {
    return {.status = 503, .body = failure_json(Error("rowdiff is stopping"))};
  } catch (const std::exception& failure) {
    return {.status = 400, .body = failure_json(as_error(failure))};
  }
}

}  // namespace rowdiff::ui
