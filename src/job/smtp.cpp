#include "job/smtp.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <memory>

#include "base/parallel.h"
#include "base/strings.h"

namespace rowdiff {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Object* allocated(Object* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return object;
}

std::string remedy(CURLcode code) {
  switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return "if the server has a private certificate authority, name its certificate in ca-file";
    case CURLE_USE_SSL_FAILED:
      return "the server offers no STARTTLS; use smtps://, or tls = false if the mail may travel in the "
             "clear";
    case CURLE_SSL_CONNECT_ERROR:
      return "smtps:// is for port 465, and smtp:// for STARTTLS on port 587 or 25";
    case CURLE_LOGIN_DENIED: return "check user and password-env";
    case CURLE_SEND_ERROR: return "the server refused an address or the size; it may want a login";
    default: return "check server in [mail]";
  }
}

class Transfer {
 public:
  void send(const SmtpServer& server, const Message& message, std::stop_token stop) {
    const Owned<curl_slist> recipients = list_of(message.recipients);
    const Owned<curl_slist> headers = list_of(message.headers);
    const Owned<curl_mime> body = body_of(message);
    connect_to(server);
    set(CURLOPT_MAIL_FROM, message.sender.c_str());
    set(CURLOPT_MAIL_RCPT, recipients.get());
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_MIMEPOST, body.get());
    const curl_xferinfo_callback stopped = [](void* token, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
      return static_cast<int>(static_cast<std::stop_token*>(token)->stop_requested());
    };
    set(CURLOPT_XFERINFOFUNCTION, stopped);
    set(CURLOPT_XFERINFODATA, &stop);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    const CURLcode code = curl_easy_perform(handle_.get());
    throw_if_cancelled(stop);
    check(code);
  }

 private:
  void check(CURLcode code) const {
    if (code != CURLE_OK) {
      throw Error(cause_.front() != '\0' ? cause_.data() : curl_easy_strerror(code), remedy(code));
    }
  }

  void set(CURLoption option, auto value) const { check(curl_easy_setopt(handle_.get(), option, value)); }

  void connect_to(const SmtpServer& server) const {
    constexpr std::array<long, 3> kUseTls{CURLUSESSL_NONE, CURLUSESSL_TRY, CURLUSESSL_ALL};
    set(CURLOPT_URL, server.url.c_str());
    set(CURLOPT_PROXY, "");  // all_proxy is meant for the web
    set(CURLOPT_USE_SSL, kUseTls.at(static_cast<std::size_t>(server.tls)));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 30L);
    set(CURLOPT_TIMEOUT, 600L);
    if (!server.ca_file.empty()) {
      set(CURLOPT_CAINFO, server.ca_file.c_str());
    }
    if (!server.user.empty()) {
      set(CURLOPT_USERNAME, server.user.c_str());
      set(CURLOPT_PASSWORD, server.password.c_str());
    }
  }

  static Owned<curl_slist> list_of(const std::vector<std::string>& items) {
    Owned<curl_slist> list(nullptr, curl_slist_free_all);
    for (const std::string& item : items) {
      curl_slist* const head = allocated(curl_slist_append(list.get(), item.c_str()));
      if (!list) {
        list.reset(head);
      }
    }
    return list;
  }

  curl_mimepart* add_part(curl_mime* parent, const char* type, const char* encoding) const {
    curl_mimepart* const part = allocated(curl_mime_addpart(parent));
    check(curl_mime_type(part, type));
    check(curl_mime_encoder(part, encoding));
    return part;
  }

  Owned<curl_mime> body_of(const Message& message) const {
    Owned<curl_mime> body(allocated(curl_mime_init(handle_.get())), curl_mime_free);
    curl_mimepart* const inline_part = add_part(body.get(), "multipart/alternative", nullptr);
    curl_mime* const choices = allocated(curl_mime_init(handle_.get()));
    check(curl_mime_subparts(inline_part, choices));
    for (const auto& [type, text] : {std::pair{"text/plain; charset=utf-8", &message.text},
                                     {"text/html; charset=utf-8", &message.html}}) {
      const std::string lines = replaced(*text, "\n", "\r\n");
      check(curl_mime_data(add_part(choices, type, "quoted-printable"), lines.data(), lines.size()));
    }
    for (const Attachment& attachment : message.attachments) {
      check(curl_mime_filedata(add_part(body.get(), attachment.type.c_str(), "base64"),
                               attachment.path.c_str()));
    }
    return body;
  }

  std::array<char, CURL_ERROR_SIZE> cause_{};
  Owned<CURL> handle_{allocated(curl_easy_init()), curl_easy_cleanup};
};

}  // namespace

void send(const SmtpServer& server, const Message& message, const std::stop_token& stop) {
  try {
    Transfer().send(server, message, stop);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: the mail was not sent: {}", server.url, error.what()), error.hint());
  }
}

}  // namespace rowdiff
