#include "base/words.h"
#include "db/dialects/dialects.h"
#include "db/dialects/generic.h"

namespace rowdiff::db {
namespace {

constexpr int kGraphic = -95;
constexpr int kVarGraphic = -96;
constexpr int kLongVarGraphic = -97;
constexpr int kBlob = -98;
constexpr int kClob = -99;
constexpr int kDoubleByteClob = -350;
constexpr int kDecimalFloat = -360;

class Db2 final : public GenericDialect {
 public:
  using GenericDialect::GenericDialect;

  Syntax syntax() const override { return {.engine = Engine::db2}; }

 private:
  std::string default_schema() override {
    return std::string(without_outer_spaces(
        connection().execute("SELECT CURRENT SCHEMA FROM sysibm.sysdummy1").at(0).at(0)));
  }

  void adjust(SqlColumn& column, const ResultColumn& result) const override {
    Kind& kind = column.column.kind;
    switch (result.odbc_type) {
      case kGraphic: kind = Kind::padded_text; break;
      case kVarGraphic:
      case kLongVarGraphic:
      case kClob:
      case kDoubleByteClob: kind = Kind::text; break;
      case kBlob: kind = Kind::binary; break;
      case kDecimalFloat: kind = Kind::decimal; break;
      default: break;
    }
    trust_declared_size(column, result);
  }
};

}  // namespace

std::unique_ptr<Dialect> db2_dialect(OdbcConnection& connection) { return std::make_unique<Db2>(connection); }

}  // namespace rowdiff::db
