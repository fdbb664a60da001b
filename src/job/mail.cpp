#include "job/mail.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <random>

#include "base/words.h"
#include "job/index_page.h"
#include "report/excerpt.h"
#include "report/glyph.h"

namespace rowdiff {
namespace {

bool is_plain(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == ' '; }

// RFC 2047. No word is longer than 75 characters or ends inside a character.
std::string encoded_words(std::string_view text) {
  constexpr std::size_t kMostBeforeLastCharacter = 42;
  std::string words;
  std::string word;
  for (const char byte : text) {
    if (word.size() > kMostBeforeLastCharacter && !continues_character(byte)) {
      words += fmt::format("=?UTF-8?Q?{}?=\r\n ", std::exchange(word, ""));
    }
    word += is_plain(byte) ? std::string(1, byte == ' ' ? '_' : byte)
                           : fmt::format("={:02X}", static_cast<unsigned char>(byte));
  }
  return fmt::format("{}=?UTF-8?Q?{}?=", words, word);
}

std::string subject_of(const MailSettings& mail, const JobResult& job) {
  constexpr std::size_t kTitleWidth = 120;
  const std::string title = mail.subject.empty() ? "rowdiff " + job.title : mail.subject;
  const std::string text = fmt::format("{}: {}: {}", printable(shortened(title, kTitleWidth)),
                                       verdict(job.result()), finding(job));
  return std::ranges::all_of(text, is_printable_ascii) && text.find("=?") == std::string::npos
             ? text
             : encoded_words(text);
}

std::string spelled(const std::vector<Mailbox>& mailboxes) {
  std::string text;
  for (const auto& [name, address] : mailboxes) {
    text += text.empty() ? "" : ",\r\n ";
    text += name.empty()
                ? address
                : fmt::format("{} <{}>", std::ranges::all_of(name, is_plain) ? name : encoded_words(name),
                              address);
  }
  return text;
}

std::vector<std::string> headers_of(const MailSettings& mail, const JobResult& job) {
  std::random_device random;
  const std::string& from = mail.from.address;
  std::vector<std::string> headers{
      fmt::format("Date: {:%a, %d %b %Y %T} +0000", fmt::gmtime(std::time(nullptr))),
      "From: " + spelled({mail.from}),
      "To: " + (mail.to.empty() ? "undisclosed-recipients:;" : spelled(mail.to)),
      "Subject: " + subject_of(mail, job),
      fmt::format("Message-ID: <{}.{:08x}{:08x}{}>", job.started, random(), random(),
                  from.substr(from.find('@'))),
      "Auto-Submitted: auto-generated"};
  if (!mail.cc.empty()) {
    headers.push_back("Cc: " + spelled(mail.cc));
  }
  return headers;
}

// Servers quote the values that they choke on, and so do some of our own messages. These kinds never do.
Error without_data(const Error& error) {
  constexpr std::array kHarmlessStates{"08*", "28*",   "3D*",   "53*",   "57*",
                                       "IM*", "42501", "42703", "42P01", "42S*"};
  constexpr std::array kHarmlessMessages{"timed out after *", "side ?: *: there is no table or view *",
                                         "side ?: *: cannot open: *", "side ?: *: is empty",
                                         "*: the environment variable * is not set"};
  std::string message = error.what();
  const std::size_t mark = message.rfind(" (SQLSTATE ");
  const std::string ending = mark == std::string::npos ? "" : message.substr(mark);
  if (message.starts_with("side ")) {
    message[5] = '?';
  }
  const bool harmless =
      ending.empty() ? std::ranges::any_of(kHarmlessMessages,
                                           [&](const char* one) { return matches_pattern(one, message); })
                     : std::ranges::any_of(kHarmlessStates, [&](const char* state) {
                         return matches_pattern(fmt::format(" (SQLSTATE {})", state), ending);
                       });
  constexpr std::size_t kEndingSize = std::string_view(" (SQLSTATE 12345)").size();
  return harmless ? error
                  : Error("the message may quote data, so it is not in this mail" +
                          (ending.size() == kEndingSize ? ending : ""));
}

// The pages come first, since each is a sample of bounded size. Returns the names of those left out.
std::vector<std::string> attach(const MailSettings& mail, const JobResult& job,
                                const std::filesystem::path& folder, Message& message) {
  std::vector<std::string> left_out;
  std::uint64_t room = mail.attach_limit;
  for (const auto& [extension, type] : {std::pair{".html", "text/html"}, {".csv", "text/csv"}}) {
    for (const CheckResult* check : by_urgency(job)) {
      if (!check->summary || !check->summary->different()) {
        continue;
      }
      // Base64 makes a line of 78 bytes from 57.
      const std::string name = check->stem + extension;
      const std::uint64_t size = (std::filesystem::file_size(folder / name) + 56) / 57 * 78;
      if (size > room) {
        left_out.push_back(name);
      } else {
        room -= size;
        message.attachments.push_back({.path = folder / name, .type = type});
      }
    }
  }
  return left_out;
}

Message addressed(const MailSettings& mail, const JobResult& job) {
  Message message{.sender = '<' + mail.from.address + '>', .headers = headers_of(mail, job)};
  for (const std::vector<Mailbox>* group : {&mail.to, &mail.cc, &mail.bcc}) {
    for (const Mailbox& mailbox : *group) {
      message.recipients.push_back('<' + mailbox.address + '>');
    }
  }
  return message;
}

void write_body(const JobResult& job, const std::string& footnote, Message& message) {
  message.html = index_page(job, false, footnote).markup;
  message.text = job_in_words(job, false) + '\n';
  for (const CheckResult* check : by_urgency(job)) {
    message.text += check_in_words(*check, 0, false);
  }
  message.text += '\n' + printable(footnote) + '\n';
}

}  // namespace

bool mail_is_due(const MailSettings& mail, const JobResult& job, bool owed) {
  switch (mail.when) {
    case MailWhen::different: return !job.passed();
    case MailWhen::changed:
      return owed || job.count("error") > 0 || std::ranges::any_of(job.checks, &CheckResult::changed);
    case MailWhen::always: break;
  }
  return true;
}

Message compose_mail(const MailSettings& mail, JobResult job, const std::string& folder) {
  Message message = addressed(mail, job);
  std::string footnote =
      folder.empty() ? "" : fmt::format("The reports are in {}.", std::filesystem::absolute(folder).string());
  if (!mail.attach) {
    for (CheckResult& check : job.checks) {
      check.notices.clear();
      check.error = check.error ? std::optional(without_data(*check.error)) : std::nullopt;
    }
  } else if (const std::vector<std::string> left_out = attach(mail, job, folder, message);
             !left_out.empty()) {
    footnote += fmt::format(" Too large to attach: {}.", listed(left_out));
  }
  write_body(job, footnote, message);
  return message;
}

// No failure outside the checks quotes a row, so the message goes as it is.
Message compose_failure_mail(const MailSettings& mail, const std::string& title, const Error& failure) {
  const JobResult job{.title = title,
                      .noun = "job",
                      .started = std::time(nullptr),
                      .checks = {{.name = title, .error = failure}}};
  Message message = addressed(mail, job);
  write_body(job, "The job failed as a whole, so any reports may be those of an earlier run.", message);
  return message;
}

}  // namespace rowdiff
