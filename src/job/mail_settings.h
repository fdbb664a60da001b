#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rowdiff/error.h"

namespace rowdiff {

struct Mailbox {
  std::string name;     // may be empty
  std::string address;  // plain ASCII that cannot end a header or a command
};

enum class MailWhen : std::uint8_t { different, changed, always };
enum class MailTls : std::uint8_t { never, if_offered, required };

struct SmtpServer {
  std::string url;  // without user and password
  MailTls tls = MailTls::required;
  std::string ca_file;  // empty for the system's
  std::string user;     // empty without a login
  std::string password;
};

struct MailSettings {
  SmtpServer server;
  Mailbox from;
  std::vector<Mailbox> to;
  std::vector<Mailbox> cc;
  std::vector<Mailbox> bcc;
  std::string subject;  // before the verdict; empty for the job's name
  MailWhen when = MailWhen::different;
  bool attach = false;
  std::uint64_t attach_limit = std::uint64_t{10} << 20;  // as encoded for mail
  std::optional<Error> obstacle;                         // what the environment lacks
};

struct Entry;

// From [mail]. Throws Error, with the line, for a mistake.
MailSettings read_mail_settings(const Entry& table);

}  // namespace rowdiff
