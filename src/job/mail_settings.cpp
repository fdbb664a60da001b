#include "job/mail_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/parse.hpp>

#include "base/environment.h"
#include "base/words.h"
#include "compare/option_values.h"
#include "job/toml_text.h"
#include "report/glyph.h"

namespace rowdiff {
namespace {

// `user@host` or `Name <user@host>`.
Mailbox read_mailbox(const Entry& entry) {
  const std::string written = entry.text();
  const std::string_view text = without_outer_spaces(written);
  Mailbox mailbox{.address = std::string(text)};
  if (const std::size_t open = text.rfind('<'); open != std::string_view::npos && text.ends_with('>')) {
    std::string_view name = without_outer_spaces(text.substr(0, open));
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
      name = name.substr(1, name.size() - 2);
    }
    mailbox = {.name = std::string(name),
               .address = std::string(text.substr(open + 1, text.size() - open - 2))};
  }
  const std::string& address = mailbox.address;
  if (std::ranges::count(address, '@') != 1 || address.starts_with('@') || address.ends_with('@') ||
      !std::ranges::all_of(address, is_printable_ascii) ||
      address.find_first_of(" <>(),;:\\\"") != std::string::npos || printable(written) != written) {
    entry.fail(fmt::format("{}: \"{}\" is not a mail address", entry.key, written),
               R"(write "user@example.org" or "Name <user@example.org>", and several as a list)");
  }
  return mailbox;
}

std::vector<Mailbox> read_mailboxes(const Entry& entry) {
  std::vector<Mailbox> mailboxes;
  std::ranges::transform(entry.items(), std::back_inserter(mailboxes), read_mailbox);
  return mailboxes;
}

MailWhen read_when(const Entry& entry) {
  const std::vector<std::string> words{"different", "changed", "always"};
  const auto word = std::ranges::find(words, entry.text());
  if (word == words.end()) {
    const std::string likely = nearest(entry.text(), words);
    entry.fail(fmt::format("when: \"{}\" is none of {}", entry.text(), listed(words)),
               likely.empty() ? "" : fmt::format("did you mean \"{}\"?", likely));
  }
  return static_cast<MailWhen>(word - words.begin());
}

// What does not leave this machine need not be encrypted.
SmtpServer read_server(const Entry& entry) {
  const std::string text = entry.text();
  const auto url = boost::urls::parse_uri(text);
  const std::string scheme = url ? ascii_lower(std::string(url->scheme())) : "";
  if ((scheme != "smtp" && scheme != "smtps") || url->encoded_host().empty() || url->has_query() ||
      url->has_fragment() || url->encoded_path().size() > 1) {
    entry.fail(
        "server is not an SMTP URL",
        "write smtps://HOST, or smtp://HOST:587 for STARTTLS; the login goes in user and password-env");
  }
  const bool local =
      ascii_lower(url->host()) == "localhost" ||
      (url->host_type() == boost::urls::host_type::ipv4 && url->host_ipv4_address().is_loopback()) ||
      (url->host_type() == boost::urls::host_type::ipv6 && url->host_ipv6_address().is_loopback());

  return {.url = fmt::format("{}://{}", scheme, std::string_view(url->encoded_host_and_port())),
          .tls = local && scheme == "smtp" ? MailTls::if_offered : MailTls::required,
          .ca_file = environment("SSL_CERT_FILE").value_or(""),
          .user = url->user(),
          .password = url->password()};
}

void read_connection(const Entry& entry, MailSettings& mail) {
  SmtpServer& server = mail.server;
  if (entry.key == "user") {
    server.user = entry.text();
  } else if (entry.key == "password-env") {
    server.password = secret_named_by(entry, mail.obstacle).value_or("");
  } else if (entry.key == "ca-file") {
    server.ca_file = entry.path(entry.text());
  } else if (entry.key == "tls") {
    server.tls = entry.flag() ? MailTls::required : MailTls::never;
  } else if (entry.key != "server") {
    entry.fail_unknown(
        "[mail]", std::vector<std::string>{"server", "from", "to", "cc", "bcc", "subject", "when", "attach",
                                           "attach-limit", "user", "password-env", "ca-file", "tls"});
  }
}

}  // namespace

MailSettings read_mail_settings(const Entry& table) {
  MailSettings mail;
  const std::vector<Entry> entries = table.members();
  if (const auto server = std::ranges::find(entries, "server", &Entry::key); server != entries.end()) {
    mail.server = read_server(*server);
  }
  for (const Entry& entry : entries) {
    if (entry.key == "from") {
      mail.from = read_mailbox(entry);
    } else if (entry.key == "to") {
      mail.to = read_mailboxes(entry);
    } else if (entry.key == "cc") {
      mail.cc = read_mailboxes(entry);
    } else if (entry.key == "bcc") {
      mail.bcc = read_mailboxes(entry);
    } else if (entry.key == "subject") {
      mail.subject = entry.text();
    } else if (entry.key == "when") {
      mail.when = read_when(entry);
    } else if (entry.key == "attach") {
      mail.attach = entry.flag();
    } else if (entry.key == "attach-limit") {
      mail.attach_limit = entry.at([size = entry.scalar()] { return parse_size(size); });
    } else {
      read_connection(entry, mail);
    }
  }
  SmtpServer& server = mail.server;
  if (server.url.empty() || mail.from.address.empty() ||
      mail.to.size() + mail.cc.size() + mail.bcc.size() == 0) {
    table.fail("[mail] needs server, from and to");
  }
  if (server.user.empty() && !server.password.empty()) {
    server.user = mail.from.address;
  }
  if (!server.user.empty()) {
    if (server.tls == MailTls::never) {
      table.fail("with tls = false, the login would travel in the clear");
    }
    server.tls = MailTls::required;
  }
  return mail;
}

}  // namespace rowdiff
