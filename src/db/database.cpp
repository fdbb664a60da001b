#include "db/database.h"

#include <algorithm>
#include <functional>

#include "base/parallel.h"
#include "db/interrupt.h"
#include "db/literal.h"
#include "db/odbc/drivers.h"
#include "db/pass.h"
#include "db/sql_source.h"
#include "db/table_lookup.h"
#include "row/chained_stream.h"
#include "row/packed_layout.h"

namespace rowdiff::db {
namespace {

// A read-only snapshot that is rolled back at the end of its life.
class Snapshot {
 public:
  explicit Snapshot(Session& session) : session_(session) { session_.dialect->begin(); }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot() {
    const std::jthread cutter = cut_after(kTimeToPart, *session_.connection);
    try {
      session_.dialect->roll_back();
    } catch (const Error& error) {
      // The connection is lost, so the server has rolled back.
      session_.connection->messenger().detail(error.what());
    }
  }

 private:
  Session& session_;
};

class DatabaseSource final : public SqlSource {
 public:
  DatabaseSource(const Connector& connector, Session& session, SourceTraits traits, const std::string& where,
                 std::shared_ptr<void> snapshot, Relation relation)
      : connector_(connector),
        session_(session),
        traits_(std::move(traits)),
        snapshot_(std::move(snapshot)),
        relation_(std::move(relation)) {
    if (relation_.columns.empty()) {
      throw Error("it has no columns that this user may read");
    }
    relation_.name = traits_.name;
    relation_.where = where.empty() ? "" : bare_statement(where, session.dialect->lexicon());
    traits_.database = true;
    traits_.empty_is_null = session.dialect->stores_empty_as_null();
    for (const SqlColumn& column : relation_.columns) {
      schema_.columns.push_back(column.column);
    }
    make_names_unique(schema_.columns);
    if (!relation_.keys.empty()) {
      schema_.key = relation_.keys.front().columns;
    }
  }

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return schema_; }
  const Layout& layout() const override { return layout_; }

  Ordering ordering(const std::vector<std::size_t>& key) const override {
    return conditions_ascend_ && index_in_order(relation_, key) != nullptr ? Ordering::indexed
                                                                           : Ordering::by_sorting;
  }

  const Relation& relation() const override { return relation_; }
  Session& session() override { return session_; }

  void narrow(std::vector<std::string> conditions) override {
    narrow_to_ranges(std::move(conditions));
    conditions_ascend_ = conditions_.size() == 1;
  }

  void narrow_to_ranges(std::vector<std::string> conditions) override {
    conditions_ = std::move(conditions);
    conditions_ascend_ = true;
    was_read_ = false;
  }

  void become(Relation relation) override {
    relation_ = std::move(relation);
    was_read_ = false;
  }

  std::unique_ptr<RowStream> read(const ReadRequest& request) override {
    if (std::exchange(was_read_, true) && !traits_.repeatable) {
      throw Error(traits_.name + ": a query is run only once");
    }
    Scan scan{.relation = relation_, .wanted = request.wanted, .batch_bytes = request.batch_bytes};
    scan.wanted.resize(relation_.columns.size(), true);
    for (const std::size_t column : request.key) {
      scan.wanted[column] = true;
    }
    scan.wanted[0] = scan.wanted[0] || std::ranges::count(scan.wanted, true) == 0;
    if (request.in_key_order) {
      scan.order = request.key;
    }
    auto open = [this, scan, threads = request.threads](std::size_t number) mutable {
      scan.condition = conditions_[number];
      // The estimate that a split rests on is the whole table's.
      const unsigned connections = scan.condition.empty() ? std::min(threads, connector_.max_connections) : 1;
      return connector_.messenger.at(traits_.name,
                                     [&] { return start_pass(connector_, session_, scan, connections); });
    };
    return conditions_.size() == 1 ? open(0) : chain_streams(conditions_.size(), open);
  }

 private:
  const Connector& connector_;
  Session& session_;
  SourceTraits traits_;
  std::shared_ptr<void> snapshot_;
  Relation relation_;
  Schema schema_;
  PackedLayout layout_;
  std::vector<std::string> conditions_{""};
  bool conditions_ascend_ = true;
  bool was_read_ = false;
};

class SqlDatabase final : public Database {
 public:
  explicit SqlDatabase(Connector connector)
      : connector_(std::move(connector)),
        session_(connector_.messenger.at(connector_.address.name, [&] { return connector_.connect(); })) {}

  const std::string& name() const override { return connector_.address.name; }
  Lexicon lexicon() const override { return session_.dialect->lexicon(); }

  std::vector<TableEntry> tables(const std::string& schema) override {
    return connector_.messenger.at(name(), [&] { return list_tables(*session_.dialect, schema); });
  }

  TableEntry find_table(const std::string& table, const std::string& schema) override {
    return connector_.messenger.at(name(), [&] {
      try {
        return look_up_table(*session_.dialect, table, schema);
      } catch (const Error&) {
        if (connector_.address.for_scripts && schema.empty() && answers_to(table)) {
          return TableEntry{.name = table};
        }
        throw;
      }
    });
  }

  std::unique_ptr<Source> open_table(const TableEntry& table, const std::string& where) override {
    return open({.name = name() + " " + display_name(table), .repeatable = true}, where, [&] {
      Relation relation = session_.dialect->describe_table(table);
      if (table.estimated_rows) {
        relation.estimated_rows = table.estimated_rows;
      }
      return relation;
    });
  }

  std::unique_ptr<Source> open_query(const std::string& sql, const std::string& where) override {
    return open({.name = name() + " query"}, where, [&] {
      Relation relation = session_.dialect->describe_query(bare_statement(sql, session_.dialect->lexicon()));
      if (relation.columns.empty()) {
        throw Error("the statement has no result", "give a query, such as SELECT");
      }
      return relation;
    });
  }

  std::string quoted(std::string_view text) const override {
    return text_literal(session_.dialect->syntax(), text);
  }

  std::shared_ptr<void> hold_snapshot() override {
    return connector_.messenger.at(name(), [&] { return snapshot(); });
  }

  void follow(const std::stop_token& stop) override {
    connector_.stop = stop;
    interrupter_.emplace(*session_.connection, stop, kTimeToCancel);
  }

  void run_script(const std::vector<std::string>& statements) override {
    connector_.messenger.at(name(), [&] {
      session_.dialect->allow_writes();
      for (const std::string& statement : statements) {
        throw_if_cancelled(connector_.stop);
        session_.connection->execute(statement);
      }
      connector_.set_up(session_);
    });
  }

 private:
  // Not every catalog lists temporary tables.
  bool answers_to(const std::string& table) const {
    try {
      return !session_.connection->describe("SELECT * FROM " + session_.dialect->quote(table)).empty();
    } catch (const Error&) {
      return false;
    }
  }

  std::shared_ptr<Snapshot> snapshot() {
    std::shared_ptr<Snapshot> current = snapshot_.lock();
    if (!current) {
      snapshot_ = current = std::make_shared<Snapshot>(session_);
    }
    return current;
  }

  // A table that cannot be described leaves a shared snapshot fit for the next.
  Relation describe_as_pass(const std::function<Relation()>& describe) const {
    session_.dialect->start_pass();
    try {
      Relation relation = describe();
      session_.dialect->end_pass();
      return relation;
    } catch (const Error&) {
      session_.dialect->end_pass();
      throw;
    }
  }

  std::unique_ptr<Source> open(const SourceTraits& traits, const std::string& where,
                               const std::function<Relation()>& describe) {
    return connector_.messenger.at(traits.name, [&] {
      const bool shared = !snapshot_.expired();
      const std::shared_ptr<void> held = snapshot();
      return std::make_unique<DatabaseSource>(connector_, session_, traits, where, held,
                                              shared ? describe_as_pass(describe) : describe());
    });
  }

  Connector connector_;
  Session session_;
  std::weak_ptr<Snapshot> snapshot_;
  std::optional<Interrupter> interrupter_;
};

}  // namespace
}  // namespace rowdiff::db

namespace rowdiff {

std::vector<std::string> database_files(std::string_view source) {
  if (!names_database(source)) {
    return {};
  }
  const db::Address address = db::parse_address(source, std::nullopt);
  std::string path = address.scheme == db::Scheme::sqlite ? address.database : "";
  if (address.scheme == db::Scheme::odbc) {
    path = odbc_setting(address, "Database").value_or(odbc_setting(address, "DBQ").value_or(""));
  }
  if (path.empty()) {
    return {};
  }
  return {path, path + "-wal", path + "-shm", path + "-journal"};
}

std::unique_ptr<Database> Database::connect(const ConnectSettings& settings, Observer& observer) {
  db::Address address = db::parse_address(settings.source, settings.password);
  address.for_scripts = settings.for_scripts;
  return std::make_unique<db::SqlDatabase>(
      db::Connector{.address = address,
                    .messenger = db::Messenger(observer, address.secrets),
                    .odbc_only = settings.odbc_only,
                    .max_connections = settings.max_connections});
}

}  // namespace rowdiff
