#pragma once

#include <string>
#include <vector>

#include "job/job.h"
#include "job/variables.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// The enabled checks that have one of the words as their name or as a tag; all of them without words.
// Throws Error for a word that means nothing, if no check is left, or if one uses a variable that is not set.
std::vector<const Check*> select_checks(const Job& job, const std::vector<std::string>& words,
                                        const Variables& variables, Observer& observer);

// What a check would do, in whole lines. Variables are shown as standard SQL would quote them.
std::string plan_in_words(const Check& check, const Variables& variables);

}  // namespace rowdiff
