#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "job/mail_settings.h"

namespace rowdiff {

struct Attachment {
  std::string path;  // its file name is plain ASCII
  std::string type;
};

struct Message {
  std::string sender;
  std::vector<std::string> recipients;
  std::vector<std::string> headers;  // whole, and encoded
  std::string text;
  std::string html;
  std::vector<Attachment> attachments;
};

// Throws Error unless the server has taken the message for every recipient.
void send(const SmtpServer& server, const Message& message, const std::stop_token& stop);

}  // namespace rowdiff
