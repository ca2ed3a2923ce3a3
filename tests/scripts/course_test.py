"""The code in the course's lessons is the project's own, and their links lead somewhere."""

import re
import unittest
from pathlib import Path

LESSONS = sorted((Path(__file__).resolve().parents[2] / "docs/course").glob("*.md"))


def stripped(text):
    return "".join(line.strip() + "\n" for line in text.splitlines())


class Course(unittest.TestCase):
    def test_each_listing_is_in_the_file_that_it_names(self):
        listings = 0
        for lesson in LESSONS:
            pattern = r"(.*)\n\n```(?:cpp|fortran)\n((?:.*\n)*?)```"
            for caption, code in re.findall(pattern, lesson.read_text(encoding="utf-8")):
                with self.subTest(lesson=lesson.name, caption=caption):
                    (source,) = re.findall(r"^From \[.*\]\((.*)\):$", caption)
                    text = (lesson.parent / source).read_text(encoding="utf-8")
                    self.assertIn("\n" + stripped(code), stripped(text))
                    listings += 1
        self.assertGreater(listings, 10)

    def test_each_link_has_its_file_and_its_heading(self):
        for lesson in LESSONS:
            text = re.sub(r"(?s)```.*?```", "", lesson.read_text(encoding="utf-8"))
            for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
                with self.subTest(lesson=lesson.name, link=path, anchor=anchor):
                    target = lesson.parent / (path or lesson.name)
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                        names = [re.sub(r"[^\w -]", "", each.lower()) for each in headings]
                        self.assertIn(anchor, [name.replace(" ", "-") for name in names])


if __name__ == "__main__":
    unittest.main()
