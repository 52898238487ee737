"""The exercises of each lesson, by number and by name."""

from checker.lessons import descent, inference, lines, models

LESSONS = dict(
    sorted({**lines.ALL, **descent.ALL, **inference.ALL, **models.ALL}.items())
)
EXERCISES = {e.name: e for exercises in LESSONS.values() for e in exercises}
LESSON_OF = {e.name: number for number, exercises in LESSONS.items() for e in exercises}
