#pragma once

#include <string>

#include "job/result.h"
#include "job/smtp.h"

namespace rowdiff {

// `owed` if an earlier mail did not go out, so that the change it told of is not lost.
bool mail_is_due(const MailSettings& mail, const JobResult& job, bool owed);

// `folder` holds the reports, or is empty.
Message compose_mail(const MailSettings& mail, JobResult job, const std::string& folder);

// For a job that could not start, or could not write its reports.
Message compose_failure_mail(const MailSettings& mail, const std::string& title, const Error& failure);

}  // namespace rowdiff
