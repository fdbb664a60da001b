#pragma once

#include <initializer_list>
#include <string_view>

#include "report/html/html.h"

namespace rowdiff {

// Colours, type and tables, for every page.
const Asset& page_style();
// For the sections of a report.
const Asset& report_style();
// Brings the filters of `rows_section` to life.
const Asset& rows_script();

// A self-contained document. Its policy lets it load nothing and use only these styles and scripts, so
// `style` attributes have no effect.
Html page(std::string_view title, const Html& body, std::initializer_list<Asset> styles,
          std::initializer_list<Asset> scripts);

}  // namespace rowdiff
