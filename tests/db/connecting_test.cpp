#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "db/address.h"
#include "db/reading.h"
#include "db/sql_text.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

// A port on loopback that takes connections and never answers.
class SilentPort {
 public:
  SilentPort() : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(::bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(::listen(socket_, 8) == 0);
    REQUIRE(::getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    number_ = ntohs(address.sin_port);
  }
  SilentPort(const SilentPort&) = delete;
  SilentPort& operator=(const SilentPort&) = delete;
  ~SilentPort() { ::close(socket_); }

  unsigned number() const { return number_; }

 private:
  int socket_;
  unsigned number_ = 0;
};

TEST_CASE("databases are told from files") {
  for (const char* source :
       {"sqlite:a.db", "odbc:DSN=x", "postgres://h/d", "MySQL://h/d", "jdbc:mysql://h/d", "DSN=x;PWD=y"}) {
    CHECK_MESSAGE(names_database(source), source);
  }
  for (const char* source : {"a.csv", "-", "/dev/fd/63", "c:d.csv", "exports/http://x.csv", "./sqlite:a"}) {
    CHECK_MESSAGE(!names_database(source), source);
  }
  CHECK(database_files("sqlite:/d/a.db") ==
        std::vector<std::string>{"/d/a.db", "/d/a.db-wal", "/d/a.db-shm", "/d/a.db-journal"});
  CHECK(database_files("odbc:Driver=SQLite3;Database=/d/a.db").front() == "/d/a.db");
  CHECK(database_files("postgresql://h/d").empty());
  CHECK(database_files("a.csv").empty());
}

TEST_CASE("a malformed source is refused without a word of its password") {
  for (const char* source :
       {"postgresql://me:hunter/two@h/d", "postgresql://me:77/hunter@h/d", "mysql://me:77?hunter@h/d",
        "postgresql://me:hunter#two@h/d", "postgresql://me:two@hunter@h/d", "postgresql://me:hunter%zz@h/d",
        "postgresql://me:hunter", "postgress://me:hunter@h/d", "mssql://h;password=hunter",
        "mssql://h:1;password=hunter", "mssql://h/d;password=hunter", "mariadb://me@h/d?password=two&hunter",
        "DSN=x;PWD=hunter", "odbc:DSN=x;PWD={hunter", "odbc:DSN=x;PWD=two;hunter"}) {
    INFO(std::string(source));
    CHECK(occurrences(failure_of([&] { db::parse_address(source, {}); }), "hunter") == 0);
  }
  CHECK(db::parse_address("odbc:DSN=x;UID=me PWD=hunter;Token=hunter;Port=1", {}).name ==
        "odbc:DSN=x;Port=1");
  const db::Address address = db::parse_address("postgres://m%40e:hun:ter@[::1]:54/größe", {});
  CHECK(address.name == "postgres://m@e@[::1]:54/größe");
  CHECK(address.host == "::1");
  CHECK(address.password == "hun:ter");
}

TEST_CASE("a password with awkward characters works and is never shown") {
  const std::string password = "a;b}c{ =+%41@/é";
  const std::string encoded = "a;b%7Dc%7B%20=+%2541%40%2Fé";
  for (const Engine engine : {Engine::postgresql, Engine::mariadb}) {
    const ScratchDatabase database(engine);
    const std::string user = fmt::format("reader{}", ::getpid());
    database.execute("create table t(v text); insert into t values ('x');");
    database.execute(
        engine == Engine::postgresql
            ? fmt::format("create user {0} password '{1}'; grant select on t to {0}", user, password)
            : fmt::format("grant select on t to {}@localhost identified by '{}'", user, password));
    for (const bool odbc : {false, true}) {
      INFO(database.source(), " ", odbc);
      const std::string plain = with_user(database.source(), user);
      for (ConnectSettings settings :
           {ConnectSettings{.source = with_user(plain, fmt::format("{}:{}", user, encoded)),
                            .password = "unused"},
            ConnectSettings{.source = fmt::format("{}?password={}", plain, encoded)},
            ConnectSettings{.source = plain, .password = password}}) {
        settings.odbc_only = odbc;
        const Client client(settings);
        CHECK(client.database->name() == plain);
        CHECK(client.text() == "x");
        const std::string failure =
            failure_of([&] { client.query(fmt::format("select 1 from t t1 t2 '{0}'", password)); });
        CHECK_HOLDS(client.heard.details(), "'***'");
        CHECK(occurrences(client.heard.details() + failure, "a;b") == 0);
      }
      const std::string failure = failure_of(
          [&] { const Client client({.source = plain, .password = "hunter", .odbc_only = odbc}); });
      CHECK_HOLDS(failure, "ROWDIFF_PASSWORD");
      CHECK(occurrences(failure, "hunter") == 0);
    }
  }
}

TEST_CASE("a database's name cannot add settings to a connection string") {
  const ScratchDatabase postgresql(Engine::postgresql);
  const ScratchDatabase mariadb(Engine::mariadb);
  const std::string suffix = std::to_string(::getpid());
  postgresql.execute(fmt::format(R"(create database "d;Port}} '\{}")", suffix));
  mariadb.execute(fmt::format("create database `d;Port}} '\\{}`", suffix));
  for (const auto& [database, query] :
       {std::pair{&postgresql, "select current_database()"}, {&mariadb, "select database()"}}) {
    const std::string& url = database->source();
    const std::string sql = query;
    both_ways(url.substr(0, url.rfind('/')) + "/d;Port} '\\" + suffix,
              [&](Client& client) { CHECK(shown(read_rows(*client.query(sql))) == "d;Port} '\\" + suffix); });
  }
}

TEST_CASE("URL parameters reach the server") {
  const ScratchDatabase postgresql(Engine::postgresql);
  both_ways(postgresql.source() + "?application_name=night%20job&sslmode=disable", [](Client& client) {
    CHECK(shown(read_rows(*client.query("select current_setting('application_name')"))) == "night job");
  });
  const ScratchDatabase mariadb(Engine::mariadb);
  for (const bool odbc : {false, true}) {
    const auto refusal = [&](const std::string& source) {
      return failure_of([&] { const Client client({.source = source, .odbc_only = odbc}); });
    };
    // The test servers have no certificates.
    CHECK_HOLDS(refusal(postgresql.source() + "?sslmode=require"), "SSL");
    CHECK_HOLDS(refusal(mariadb.source() + "?sslmode=require"), "sslmode");
    CHECK_HOLDS(refusal(mariadb.source() + "?sslmode=verify-full"), "SSL");
    CHECK_HOLDS(refusal(postgresql.source() + "?sslmod=require"), "sslmod");
    CHECK_HOLDS(refusal(mariadb.source() + "?sslmod=require"), "they take sslmode");
  }
}

TEST_CASE("a server that does not answer is given up") {
  const SilentPort port;
  for (const char* scheme : {"postgresql", "mariadb"}) {
    for (const bool odbc : {false, true}) {
      const std::string source = fmt::format("{}://me@127.0.0.1:{}/d", scheme, port.number());
      CHECK_HOLDS(failure_of([&] {
                    const Client client({.source = source + "?connect_timeout=1", .odbc_only = odbc});
                  }),
                  source + ": ");
    }
  }
}

TEST_CASE("an odbc: source gets its engine's dialect, and safe settings in place of its own") {
  const ScratchDatabase postgresql(Engine::postgresql);
  postgresql.execute("create table t(d date, v text); insert into t values ('infinity', E'a\\nb')");
  for (const char* driver : {"{PostgreSQL Unicode}", "PostgreSQL ANSI"}) {
    const std::string& url = postgresql.source();
    const Client client(
        {.source =
             fmt::format("odbc:Driver={};Server=127.0.0.1;Port={};UID=postgres;Database={};LFConversion=1;",
                         driver, port_of(url), database_of(url))});
    CHECK(client.text() == "infinity|a\nb");
  }
  const ScratchDatabase sqlite(Engine::sqlite);
  sqlite.execute("pragma journal_mode = wal; create table t(v); insert into t values (0.1 + 0.2)");
  CHECK(
      Client({.source = "odbc:Driver=SQLite3;Database=" + database_files(sqlite.source()).front()}).text() ==
      "r:0.30000000000000004");
  CHECK(sqlite.execute("pragma journal_mode") == "wal\n");
}

TEST_CASE("a SQLite path may hold anything, and a wrong one makes no file") {
  const ScratchFolder folder;
  const ScratchDatabase database(Engine::sqlite);
  database.execute("create table t(v); insert into t values ('x')");
  const std::string path = folder.path("a b;c?d#e%41{é}.db");
  std::filesystem::copy_file(database_files(database.source()).front(), path);
  both_ways("sqlite:" + path, [](Client& client) { CHECK(client.text() == "x"); });
  CHECK_HOLDS(failure_of([&] { const Client client({.source = "sqlite:" + folder.path("typo.db")}); }),
              "No such file");
  failure_of(
      [&] { const Client client({.source = "odbc:Driver=SQLite3;Database=" + folder.path("typo.db")}); });
  CHECK(folder.names().size() == 1);
  for (const bool odbc : {false, true}) {
    const std::string source = "sqlite:" + folder.write("notes.txt", std::string(2000, 'x'));
    CHECK_HOLDS(failure_of([&] { Client({.source = source, .odbc_only = odbc}).text(); }), "not a database");
  }
}

TEST_CASE("comments and semicolons around a statement are dropped") {
  using db::bare_statement;
  CHECK(bare_statement("\xef\xbb\xbf-- it's\n/* a; */ ;select ';' -- b\n, \"--\" ; ; -- c", {}) ==
        "select ';' -- b\n, \"--\"");
  CHECK(bare_statement("/* a /* b */ c */ select $x$;'$x$, E'\\';', a$$;",
                       {.postgresql_quotes = true, .nested_comments = true}) ==
        "select $x$;'$x$, E'\\';', a$$");
  CHECK(bare_statement("# it's\nselect '\\';', 1--1, `;`;",
                       {.backslash_escapes = true, .hash_comments = true}) == "select '\\';', 1--1, `;`");
  CHECK(bare_statement("select [a]];'], '\\';", {.brackets = true}) == "select [a]];'], '\\'");
  CHECK_HOLDS(failure_of([] { bare_statement("select 1; commit", {}); }), "more than one");
  CHECK_HOLDS(failure_of([] { bare_statement(" -- nothing\n;", {}); }), "empty");
}

}  // namespace
}  // namespace rowdiff::test
