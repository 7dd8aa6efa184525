"""Drive schedulers against the real clock. Run it as: python3 -m unittest tools.soak"""

import datetime
import time
import unittest

import schedule


def drive(scheduler, seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        scheduler.run_pending()
        time.sleep(0.1)


class Soak(unittest.TestCase):
    def setUp(self):
        self.scheduler = schedule.Scheduler()
        self.runs = []

    def note(self, name="job"):
        self.runs.append(name)

    def test_a_job_keeps_its_pace(self):
        self.scheduler.every(2).seconds.do(self.note)
        drive(self.scheduler, 11)
        self.assertIn(len(self.runs), (3, 4, 5))

    def test_cleared_tag_stops_only_its_jobs(self):
        self.scheduler.every().second.do(self.note, "a").tag("a")
        self.scheduler.every().second.do(self.note, "b").tag("b")
        self.scheduler.clear("a")
        drive(self.scheduler, 8)
        self.assertEqual({"b"}, set(self.runs))

    def test_deadline_ends_a_job(self):
        self.scheduler.every().second.until(datetime.timedelta(seconds=4)).do(self.note)
        drive(self.scheduler, 8)
        self.assertEqual([], self.scheduler.jobs)

    def test_idle_time_is_never_negative(self):
        self.scheduler.every().second.do(self.note)
        time.sleep(4)
        self.assertGreaterEqual(self.scheduler.idle_seconds, 0)

    def test_one_off_job_runs_once(self):
        self.scheduler.every().second.do(lambda: self.note() or schedule.CancelJob)
        drive(self.scheduler, 7)
        self.assertEqual(1, len(self.runs))
