#include "db/errand.h"

#include "base/parallel.h"
#include "db/interrupt.h"

namespace rowdiff::db {

Errand::Errand(SqlSource& source) : session_(source.session()), name_(source.traits().name) {
  session_.connection->messenger().at(name_, [&] { session_.dialect->start_pass(); });
}

Errand::~Errand() {
  try {
    session_.dialect->end_pass();
  } catch (const Error& error) {
    // The connection is lost, which its next statement will report.
    session_.connection->messenger().detail(error.what());
  }
}

std::vector<TextRow> Errand::ask(const std::string& sql, const std::stop_token& stop) {
  throw_if_cancelled(stop);
  Connection& connection = *session_.connection;
  const Interrupter interrupter(connection, stop);
  return connection.messenger().at(name_, [&] { return connection.execute(sql); });
}

}  // namespace rowdiff::db
