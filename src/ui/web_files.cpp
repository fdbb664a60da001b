#include "ui/web_files.h"

#include "api.js.h"
#include "columns.js.h"
#include "dom.js.h"
#include "file_dialog.js.h"
#include "index.css.h"
#include "keep.js.h"
#include "main.js.h"
#include "option_forms.js.h"
#include "paging.js.h"
#include "report.js.h"
#include "report/html/page.h"
#include "run.js.h"
#include "sides.js.h"
#include "sources.js.h"
#include "tables.js.h"
#include "ui.css.h"
#include "ui.html.h"
#include "work.js.h"

namespace rowdiff::ui {

Reply web_file(const std::string& name) {
  if (name.empty()) {
    return {.type = "text/html; charset=utf-8", .body = std::string(assets::kUiHtml.text)};
  }
  if (name == "style.css") {
    return {.type = "text/css; charset=utf-8",
            .body = fmt::format("{}{}{}{}", page_style().text, report_style().text, assets::kIndexCss.text,
                                assets::kUiCss.text)};
  }
  static const std::map<std::string_view, Asset> scripts{
      {"api.js", assets::kApiJs},
      {"columns.js", assets::kColumnsJs},
      {"dom.js", assets::kDomJs},
      {"file_dialog.js", assets::kFileDialogJs},
      {"keep.js", assets::kKeepJs},
      {"main.js", assets::kMainJs},
      {"option_forms.js", assets::kOptionFormsJs},
      {"paging.js", assets::kPagingJs},
      {"report.js", assets::kReportJs},
      {"run.js", assets::kRunJs},
      {"sides.js", assets::kSidesJs},
      {"sources.js", assets::kSourcesJs},
      {"tables.js", assets::kTablesJs},
      {"work.js", assets::kWorkJs},
  };
  const auto script = scripts.find(name);
  if (script == scripts.end()) {
    return {.status = 404, .type = "text/plain", .body = "There is no such page.\n"};
  }
  return {.type = "text/javascript; charset=utf-8", .body = std::string(script->second.text)};
}

}  // namespace rowdiff::ui
