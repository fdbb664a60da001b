"""The Nth allocation fails, in rowdiff or in a library."""

import unittest

from scenarios import CAT, COMPARE, DUMP, JOB, REPAIR, SHARDS, Scenarios


class Allocations(Scenarios):
    def judge(self, outcome):
        # Putting the result into words takes memory too, and comes after it is in place.
        if outcome.status == 2 and self.right.files and self.are_new(outcome.files):
            self.assert_trouble(outcome, "memory")
            return True
        return self.judge_failure(outcome)

    def fail_each(self, command, most):
        self.prepare(command)
        self.for_each_call("a", most, self.judge)

    def test_several_outputs(self):
        self.fail_each(COMPARE, 1000)

    def test_a_database(self):
        self.fail_each(REPAIR, 300)

    def test_dump_and_cat(self):
        self.fail_each(DUMP, 300)
        self.fail_each(CAT, 300)

    def test_a_job(self):
        self.fail_each(JOB, 400)

    def test_shards(self):
        for command in SHARDS:
            self.fail_each(command, 200)


if __name__ == "__main__":
    unittest.main()
