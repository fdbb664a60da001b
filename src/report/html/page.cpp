#include "report/html/page.h"

#include "page.css.h"
#include "page.html.h"
#include "report.css.h"
#include "rows.js.h"

namespace rowdiff {
namespace {

Html allowed(std::initializer_list<Asset> assets) {
  Html sources;
  for (const Asset& asset : assets) {
    sources += html(" '{}'", asset.digest);
  }
  return sources.size() > 0 ? sources : html(" 'none'");
}

Html inlined(std::initializer_list<Asset> assets, std::string_view open, std::string_view close) {
  Html elements;
  for (const Asset& asset : assets) {
    elements.markup.append(open).append(asset.text).append(close);
  }
  return elements;
}

}  // namespace

const Asset& page_style() { return assets::kPageCss; }
const Asset& report_style() { return assets::kReportCss; }
const Asset& rows_script() { return assets::kRowsJs; }

Html page(std::string_view title, const Html& body, std::initializer_list<Asset> styles,
          std::initializer_list<Asset> scripts) {
  return filled(assets::kPageHtml, {{"style_sources", allowed(styles)},
                                    {"script_sources", allowed(scripts)},
                                    {"title", escaped(title)},
                                    {"styles", inlined(styles, "<style>", "</style>")},
                                    {"body", body},
                                    {"scripts", inlined(scripts, R"(<script type="module">)", "</script>")}});
}

}  // namespace rowdiff
